package units

import "testing"

func TestWriting(t *testing.T) {
	for i, c := range [][2]string{
		{Count(0), "0"}, {Count(-1234567), "-1,234,567"}, {Count(999.5), "1,000"},
		{Short(999_999), "999,999"}, {Short(999_999.5), "1.00M"}, {Short(25e9), "25.0G"},
		{Decimal(0.5), "0.5"}, {Decimal(9.999), "10"}, {Decimal(5227.4), "5,227"},
		{Plural(1, "row"), "1 row"}, {Plural(0, "row"), "0 rows"}, {Plural(2, "leaf", "leaves"), "2 leaves"},
		{MS(0), "0 ms"}, {MS(0.004), "0.004 ms"}, {MS(9.96), "10 ms"}, {MS(999.6), "1.00 s"}, {MS(6e5), "10 min"},
		{Bytes(1023), "1,023 bytes"}, {Bytes(1 << 20), "1.00 MB"},
		{Ratio(1.26), "1.3x"}, {Ratio(9.96), "10x"},
		{Percent(0), "0%"}, {Percent(0.001), "<1%"}, {Percent(0.999), ">99%"}, {Percent(1), "100%"},
		{Clip("größer", 6), "größer"}, {Clip("größer", 4), "grö…"}, {Clip("abc", 0), ""},
		{List([]string{"a", "b", "c"}, 3), "a, b and c"}, {List([]string{"a", "b", "c"}, 1), "a and 2 more"},
		{Bar(0.5, 3), "█▌"}, {Bar(7, 2), "██"}, {Bar(0.5, -1), ""},
		{Printable("é\x1b[2J\u009b\u202e\xff\nb"), "é\ufffd[2J\ufffd\ufffd\ufffd b"},
	} {
		if c[0] != c[1] {
			t.Errorf("case %d: got %q, want %q", i, c[0], c[1])
		}
	}
}
