package dsn

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/queries/db"
)

// revocationLists says where the lists of revoked certificates are: sslcrl and sslcrldir. The driver reads neither.
type revocationLists struct{ file, folder string }

// enforce has each TLS handshake consult the lists. As in libpq, they count under any sslmode once there is a
// root certificate, and a file that does not exist is passed over.
func (l revocationLists) enforce(config *pgconn.Config) {
	if l == (revocationLists{}) {
		l.file = homeFile("", ".postgresql/root.crl")
	}
	for _, attempt := range db.Attempts(config) {
		settings := attempt.TLSConfig
		if settings == nil || settings.RootCAs == nil && settings.InsecureSkipVerify {
			continue
		}
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			if err := l.check(state.PeerCertificates, settings.RootCAs); err != nil {
				return db.RevocationError{Err: err}
			}
			return nil
		}
	}
}

func (l revocationLists) check(sent []*x509.Certificate, roots *x509.CertPool) error {
	lists, err := l.read()
	if err != nil || len(lists) == 0 && l.folder == "" {
		return err
	}
	// The driver hands over no verified chain, except under verify-full.
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	chains, err := sent[0].Verify(options)
	if err != nil {
		return fmt.Errorf("the server's certificate is not trusted (%w). Check sslrootcert", err)
	}
	// libpq wants a list from every authority of the chain, unless the roots are the system's.
	system, _ := x509.SystemCertPool() // if there are none, the roots are the user's
	needsAll := roots != nil && !roots.Equal(system)
	for _, chain := range chains {
		for i, certificate := range chain {
			issuer := chain[min(i+1, len(chain)-1)]
			if !bytes.Equal(certificate.RawIssuer, issuer.RawSubject) {
				issuer = nil // the file of roots vouches for an intermediate authority, so the chain ends there
			}
			if err := checkRevocation(certificate, newestList(lists, certificate, issuer), needsAll && issuer != nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// A revocationList is in the older of Go's two forms, since the newer rejects version 1, which `openssl ca` writes by default.
type revocationList struct {
	*pkix.CertificateList
	path string
}

func checkRevocation(certificate *x509.Certificate, list *revocationList, needed bool) error {
	switch {
	case list == nil && needed:
		return fmt.Errorf("there is no revocation list from %q, so the server's certificate cannot be checked. "+
			"Add that authority's list to sslcrl, sslcrldir or ~/.postgresql/root.crl", certificate.Issuer)
	case list == nil:
		return nil
	case slices.ContainsFunc(list.TBSCertList.RevokedCertificates, func(r pkix.RevokedCertificate) bool { return r.SerialNumber.Cmp(certificate.SerialNumber) == 0 }):
		return fmt.Errorf("the certificate of %q has been revoked, according to the revocation list in %s. The server needs a new certificate", certificate.Subject, list.path)
	case !list.TBSCertList.NextUpdate.IsZero() && list.HasExpired(time.Now()):
		return fmt.Errorf("the revocation list in %s has expired, so the server's certificate cannot be checked. Get a new list from %q", list.path, certificate.Issuer)
	default:
		return nil
	}
}

// newestList returns the list that speaks for a certificate now, or nil. Without the issuer, only its name is compared.
func newestList(lists []revocationList, certificate, issuer *x509.Certificate) (newest *revocationList) {
	var name pkix.RDNSequence
	_, _ = asn1.Unmarshal(certificate.RawIssuer, &name) // it was parsed with the certificate
	for i, list := range lists {
		issued := list.TBSCertList.ThisUpdate
		switch {
		case list.TBSCertList.Issuer.String() != name.String(), issued.After(time.Now()):
		case issuer != nil && issuer.CheckCRLSignature(list.CertificateList) != nil: //nolint:staticcheck // see revocationList
		case newest == nil || !issued.Before(newest.TBSCertList.ThisUpdate):
			newest = &lists[i]
		}
	}
	return newest
}

// hashedName is how `openssl rehash` names a list. libpq reads no other file of the folder.
var hashedName = lazyregexp.New(`^[0-9a-f]{8}\.r\d+$`)

func (l revocationLists) read() (lists []revocationList, err error) {
	paths := []string{l.file}
	entries, _ := os.ReadDir(l.folder) // a folder that cannot be read has no list, and so clears no certificate
	for _, entry := range entries {
		if hashedName().MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(l.folder, entry.Name()))
		}
	}
	for _, path := range paths {
		found, err := readLists(path)
		if err != nil {
			return nil, fmt.Errorf("the revocation list in %s cannot be read (%w). Get a new copy, in PEM form", path, err)
		}
		lists = append(lists, found...)
	}
	return lists, nil
}

func readLists(path string) (lists []revocationList, err error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "X509 CRL" {
			continue
		}
		list, err := x509.ParseDERCRL(block.Bytes) //nolint:staticcheck // see revocationList
		if err != nil {
			return nil, errors.New("it is damaged")
		}
		lists = append(lists, revocationList{list, path})
	}
	if lists == nil && len(bytes.TrimSpace(data)) > 0 {
		return nil, errors.New("it contains no list")
	}
	return lists, nil
}
