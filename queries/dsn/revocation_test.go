package dsn_test

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/hotleaf/fixtures/pgtest"
	"example.com/hotleaf/queries/dsn"
)

type certified struct {
	*x509.Certificate
	key *ecdsa.PrivateKey
}

func given[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func encoded(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// certify makes a certificate, which signs itself if the issuer is nil.
func certify(name string, serial int64, issuer *certified) *certified {
	made := &certified{key: given(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), Certificate: &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, SerialNumber: big.NewInt(serial), NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: name != "server", BasicConstraintsValid: true, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageCRLSign | x509.KeyUsageDigitalSignature,
	}}
	issuer = cmp.Or(issuer, made)
	made.Certificate = given(x509.ParseCertificate(given(x509.CreateCertificate(rand.Reader, made.Certificate, issuer.Certificate, made.key.Public(), issuer.key))))
	return made
}

func (c *certified) list(validFor time.Duration, revoked ...*certified) string {
	list := &x509.RevocationList{Number: big.NewInt(1), ThisUpdate: time.Now().Add(-2 * time.Hour), NextUpdate: time.Now().Add(validFor)}
	for _, r := range revoked {
		list.RevokedCertificateEntries = append(list.RevokedCertificateEntries, x509.RevocationListEntry{SerialNumber: r.SerialNumber, RevocationTime: list.ThisUpdate})
	}
	return encoded("X509 CRL", given(x509.CreateRevocationList(rand.Reader, list, c.Certificate, c.key)))
}

func TestRevokedCertificatesAreRefused(t *testing.T) {
	root := certify("root", 1, nil)
	middle := certify("middle", 2, root)
	server := certify("server", 3, middle)
	cluster := pgtest.PrimaryWith(t, encoded("CERTIFICATE", server.Raw)+encoded("CERTIFICATE", middle.Raw),
		encoded("PRIVATE KEY", given(x509.MarshalPKCS8PrivateKey(server.key))))
	const usual, connects = ".postgresql/root.crl", "TLS: true"
	clean := root.list(time.Hour) + middle.list(time.Hour)
	revoking := root.list(time.Hour) + middle.list(time.Hour, server)
	for name, c := range map[string]struct{ file, lists, keys, variable, want string }{
		"no list":               {"other", revoking, "", "", connects},
		"clean lists":           {usual, clean, "", "", connects},
		"revoked":               {usual, revoking, "", "", `"CN=server" has been revoked`},
		"revoked, verify-ca":    {usual, revoking, "sslmode=verify-ca", "", "has been revoked"},
		"revoked, require":      {usual, revoking, "sslmode=require", "", "has been revoked"},
		"revoked, prefer":       {usual, revoking, "sslmode=prefer", "", "TLS: false"},
		"revoked authority":     {usual, root.list(time.Hour, middle) + middle.list(time.Hour), "", "", `"CN=middle" has been revoked`},
		"a list is lacking":     {usual, middle.list(time.Hour), "", "", `no revocation list from "CN=root"`},
		"another key's list":    {usual, root.list(time.Hour) + certify("middle", 2, root).list(time.Hour), "", "", `no revocation list from "CN=middle"`},
		"expired":               {usual, root.list(time.Hour) + middle.list(-time.Hour), "", "", "has expired"},
		"damaged":               {usual, "nonsense", "", "", "cannot be read"},
		"sslcrl":                {"mine", revoking, "sslcrl=HOME/mine", "", "has been revoked"},
		"sslcrl in its place":   {usual, revoking, "sslcrl=HOME/absent", "", connects},
		"PGSSLCRL":              {"mine", revoking, "", "PGSSLCRL=HOME/mine", "has been revoked"},
		"sslcrldir":             {"0123abcd.r0", revoking, "sslcrldir=HOME", "", "has been revoked"},
		"PGSSLCRLDIR":           {"0123abcd.r0", clean, "", "PGSSLCRLDIR=HOME", connects},
		"a folder without them": {"other", clean, "sslcrldir=HOME", "", "no revocation list"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			t.Setenv("HOME", home)
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(name, strings.ReplaceAll(value, "HOME", home))
			}
			for file, text := range map[string]string{".postgresql/root.crt": encoded("CERTIFICATE", root.Raw), c.file: c.lists} {
				path := filepath.Join(home, file)
				if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			config := given(dsn.Parse(fmt.Sprintf("host=127.0.0.1 port=%d user=%s password=%s dbname=postgres sslmode=verify-full %s",
				cluster.Port, pgtest.Superuser, pgtest.Password, strings.ReplaceAll(c.keys, "HOME", home))))
			got, err := ask(t.Context(), connect(t, config), "SELECT 'TLS: ' || ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
