package sqltree

import (
	"slices"
	"testing"
)

func TestMentioned(t *testing.T) {
	got, err := Mentioned("SELECT * FROM t JOIN u USING (k) WHERE a = 'x' AND @p = b")
	if err != nil || !slices.Equal(got.Constants["a"], []string{"x"}) || !slices.Equal(got.Varying, []string{"b"}) {
		t.Errorf("%+v, %v", got, err)
	}
}
