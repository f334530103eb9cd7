package uitest

import "testing"

func TestAFrameIsShownOnlyOnceItIsWhole(t *testing.T) {
	const first, second = "\x1b[Hone\r\nold footer\x1b[2;H", "\x1b[Htwo\r\nnew footer\x1b[2;H"
	for end := len("\x1b[H"); end < len(second); end++ {
		whole, unfinished := cutUnfinishedFrame([]byte(first + second[:end]))
		if string(whole) != first || string(unfinished) != second[:end] {
			t.Errorf("with %d bytes of the second frame, %q is shown and %q is held back", end, whole, unfinished)
		}
	}
	for _, output := range []string{first + second, "a printed line\r\n", first + "\x1b[?1049l"} {
		whole, unfinished := cutUnfinishedFrame([]byte(output))
		if string(whole) != output || len(unfinished) > 0 {
			t.Errorf("of %q, %q is held back", output, unfinished)
		}
	}
}
