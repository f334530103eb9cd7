package draw

import "strings"

// standIns replace the explorer's symbols, cell for cell, in a locale that is not UTF-8.
var standIns = map[rune]byte{
	'─': '-', '│': '|', '├': '|', '└': '`', '╭': '+', '╮': '+', '╰': '+', '╯': '+', '▾': 'v', '▸': '>', '▲': '!',
	'▌': '>', '›': '>', '…': '~', '·': '.', '–': '-', '≤': '<', '→': '>', '←': '<', '↑': '^', '↓': 'v', '█': '#',
	'▉': '#', '▊': '#', '▋': '#', '▍': '|', '▎': '|', '▏': '|', '░': '.', '▒': ':', '▓': '=', '▁': '_', '▂': '.',
	'▃': '-', '▄': '=', '▅': '+', '▆': '*', '▇': '#', '●': '*', '•': '*', '✓': '+', '✗': 'x', '±': '~',
	'»': '>', '«': '<', '○': 'o', '×': 'x', '┆': ':', '┄': '-', '⋮': ':', 'µ': 'u',
}

func toASCII(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch standIn, ok := standIns[r]; {
		case r < 0x80:
			out.WriteRune(r)
		case ok:
			out.WriteByte(standIn)
		default:
			out.WriteString(strings.Repeat("?", Width(string(r))))
		}
	}
	return out.String()
}
