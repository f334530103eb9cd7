package history

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/internal/atomicfile"
)

// maxBytes bounds a saved run in memory, however well it was compressed.
const maxBytes = 512 << 20

// Read reads a saved run. For other content it returns ErrNotSavedRun, and a reader with all of the input.
func Read(in io.Reader) (*Record, io.Reader, error) {
	var seen bytes.Buffer
	_, err := readSummary(asText(io.TeeReader(in, &seen)))
	whole := rewind(in, &seen)
	if err != nil {
		return nil, whole, err
	}
	data, err := io.ReadAll(asText(whole))
	if err != nil {
		return nil, nil, damaged(err)
	}
	record, err := decode(data)
	return record, nil, err
}

// rewind returns a file itself where it can, since knowing its size saves the next reader a copy.
func rewind(in io.Reader, seen *bytes.Buffer) io.Reader {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if _, err := file.Seek(-int64(seen.Len()), io.SeekCurrent); err == nil {
				return file
			}
		}
	}
	return io.MultiReader(seen, in)
}

// asText undoes what may happen to a file on its way to a colleague: gzip, a byte order mark, UTF-16.
func asText(in io.Reader) io.Reader {
	text, err := queries.Decoded(in)
	if err != nil {
		return bytes.NewReader(nil) // it is not a saved run, and the reader of plans reports the fault
	}
	return io.LimitReader(text, maxBytes)
}

// CheckPath returns an error unless Save may write to the path: it must be new, empty or a saved run.
func CheckPath(path string) error {
	info, err := os.Stat(path)
	switch {
	case path == "" || path == "-":
		return errors.New("a run can be saved only to a file. Give a file name, such as run.json")
	case errors.Is(err, fs.ErrNotExist):
		if _, err = os.Stat(filepath.Dir(path)); err != nil {
			return fmt.Errorf("cannot save to %s: there is no folder %s", path, filepath.Dir(path))
		}
		return nil
	case err != nil:
		return fmt.Errorf("cannot save to %s: %w", path, cause(err))
	case !info.Mode().IsRegular():
		return fmt.Errorf("cannot save to %s: it is a folder or a device. Give the name of a file", path)
	case info.Size() == 0:
		return nil
	}
	if _, err := summaryOf(path); errors.Is(err, ErrNotSavedRun) {
		return fmt.Errorf("%s exists and is not a saved run, so it was not changed. Choose another name", path)
	} else if err != nil {
		return fmt.Errorf("cannot overwrite %s, so choose another name: %w", path, err)
	}
	return nil
}

// Save writes a run to a file that only its owner can read. It replaces nothing but a saved run.
func Save(path string, r *Record) error {
	if err := CheckPath(path); err != nil {
		return err
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if err := write(target, r, true); err != nil {
		return fmt.Errorf("cannot save to %s: %w", path, cause(err))
	}
	return nil
}

func write(path string, r *Record, durable bool) error {
	data, err := r.encode()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, durable)
}

func summaryOf(path string) (Summary, error) {
	file, err := os.Open(path)
	if err != nil {
		return Summary{}, cause(err)
	}
	defer file.Close()
	return readSummary(file)
}

// cause drops the path from an error, since it may be a temporary file's.
func cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
