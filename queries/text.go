package queries

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"example.com/hotleaf/plan/plaintext"
)

// maxTextBytes is far above any query or list of cursors, and stops a wrong file from filling memory.
const maxTextBytes = 64 << 20

// Decoded returns the text of a file as editors save it: UTF-8, or UTF-16 with a byte order mark. It may be gzipped.
func Decoded(in io.Reader) (io.Reader, error) {
	unzipped, err := plaintext.Unzipped(bufio.NewReader(in))
	if err != nil {
		return nil, err
	}
	return plaintext.NewReader(unzipped), nil
}

// ReadText returns all the Decoded text.
func ReadText(in io.Reader) (string, error) {
	in, err := Decoded(in)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(io.LimitReader(in, maxTextBytes+1))
	if len(data) > maxTextBytes {
		return "", errors.New("it is larger than 64 MiB")
	}
	return string(data), err
}

// ReadTextFile is ReadText for a path. Its errors name the file.
func ReadTextFile(path string) (string, error) {
	var text string
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text, err = ReadText(file)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}
