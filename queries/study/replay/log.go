package replay

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
)

// A rowLog keeps a worker's delivered rows on disk, to be checked at the end. A record is a
// stream's number in 4 bytes and a sequence in 8, big-endian.
type rowLog struct {
	file    *os.File
	pending []byte
}

const recordBytes = 12

// openLog opens a worker's log with the rows that its checkpoint counts.
func (c *Checkpoint) openLog(number int, rows int64) (*rowLog, error) {
	file, err := os.OpenFile(c.workerFile(number, "rows"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot write a checkpoint: %w", err)
	}
	info, err := file.Stat()
	if err == nil && info.Size() < rows*recordBytes {
		err = errors.New("a worker's file of fetched rows is incomplete")
	}
	if err == nil {
		err = file.Truncate(rows * recordBytes)
	}
	if err != nil {
		file.Close()
		return nil, c.damaged(err)
	}
	return &rowLog{file: file}, nil
}

func (l *rowLog) add(stream int, sequence int64) {
	l.pending = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(l.pending, uint32(stream)), uint64(sequence))
}

func (l *rowLog) flush() error {
	_, err := l.file.Write(l.pending)
	l.pending = l.pending[:0]
	if err != nil {
		return fmt.Errorf("cannot write a checkpoint: %w", err)
	}
	return nil
}

func (l *rowLog) each(visit func(stream int, sequence int64)) error {
	in := bufio.NewReader(io.NewSectionReader(l.file, 0, math.MaxInt64))
	var record [recordBytes]byte
	for {
		if _, err := io.ReadFull(in, record[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		visit(int(binary.BigEndian.Uint32(record[:])), int64(binary.BigEndian.Uint64(record[4:])))
	}
}
