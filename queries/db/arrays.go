package db

import (
	"encoding/hex"
	"strconv"
	"strings"
)

// Ints writes numbers as an array parameter.
func Ints[N int32 | int64](values []N) string {
	return array(values, func(out []byte, n N) []byte { return strconv.AppendInt(out, int64(n), 10) })
}

// Byteas writes byte strings as an array parameter.
func Byteas(values []string) string {
	return array(values, func(out []byte, value string) []byte {
		return append(hex.AppendEncode(append(out, `"\\x`...), []byte(value)), '"')
	})
}

var elementEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Texts writes strings as an array parameter.
func Texts(values []string) string {
	return array(values, func(out []byte, value string) []byte {
		return append(append(append(out, '"'), elementEscapes.Replace(value)...), '"')
	})
}

func array[T any](values []T, write func([]byte, T) []byte) string {
	out := []byte{'{'}
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = write(out, value)
	}
	return string(append(out, '}'))
}
