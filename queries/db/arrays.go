package db

import "github.com/jackc/pgx/v5/pgtype"

// Ints writes numbers as an array parameter.
func Ints[N int32 | int64 | uint32](values []N) string { return array(pgtype.Int8ArrayOID, values) }

// Texts writes strings as an array parameter.
func Texts(values []string) string { return array(pgtype.TextArrayOID, values) }

// Byteas writes byte strings as an array parameter.
func Byteas(values []string) string {
	bytes := make([][]byte, len(values))
	for i, value := range values {
		bytes[i] = []byte(value)
	}
	return array(pgtype.ByteaArrayOID, bytes)
}

// array takes a new map each time, since one is not safe for concurrent use. It is an empty array for no values, never NULL.
func array[T any](oid uint32, values []T) string {
	text, _ := pgtype.NewMap().Encode(oid, pgtype.TextFormatCode, append(pgtype.FlatArray[T]{}, values...), nil) // the types fit
	return string(text)
}
