package cursor

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"example.com/hotleaf/plan/lazyregexp"
	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
)

const cursorFileForms = `Each line is "originator,sequence" or "topic,originator,sequence"`

type cursorFile struct {
	topics []string
	clocks map[string]Clock // by topic; "" holds the cursors that apply to every topic
}

func readCursorFile(path string) (*cursorFile, error) {
	text, err := queries.ReadTextFile(path)
	if err != nil {
		return nil, err
	}
	text = fenceLine().ReplaceAllString(text, "")
	file := &cursorFile{clocks: map[string]Clock{}}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		err = file.readJSON(path, text)
	} else {
		err = file.readTable(path, text)
	}
	if err == nil && len(file.clocks) == 0 {
		err = fmt.Errorf("%s contains no cursors. %s", path, cursorFileForms)
	}
	return file, err
}

var (
	fenceLine  = lazyregexp.New("(?m)^```\\w*")
	cursorLine = lazyregexp.New(`^([\\x[:xdigit:]]+,)?\d+,\d+$`)
	// splitNumber matches three cells that are as likely two, with a separator of thousands or decimals.
	splitNumber = lazyregexp.New(`^[1-9]\d{0,8},([1-9]\d{0,2},\d{3}|\d+,0\d+)$`)
)

func (f *cursorFile) readTable(path, text string) error {
	all := readRecords(text)
	h, records := findHeader(all, "sequence")
	for _, title := range all[:len(all)-len(records)] {
		if cursorLine().MatchString(strings.Join(title.filled(), ",")) {
			return title.fault(path, errors.New("this cursor is above the header. Move the header to the top"))
		}
	}
	for _, r := range records {
		cells := r.filled()
		switch {
		case h != nil && (len(cells) > h["width"] || h.spills(r)):
			return r.fault(path, errors.New("this line has more values than the header. Write numbers without commas"))
		case h != nil:
			cells = []string{h.cell(r, "topic"), h.cell(r, "originator"), h.cell(r, "sequence")}
		case len(cells) == 2:
			cells = []string{"", cells[0], cells[1]}
		case splitNumber().MatchString(strings.Join(cells, ",")):
			return r.fault(path, fmt.Errorf("%s may be an originator whose sequence number contains separators, or %[1]s may be a topic. "+
				`Write numbers with digits only. If it is a topic, write it as \x%[1]s`, cells[0]))
		case len(cells) != 3:
			return r.fault(path, fmt.Errorf("this line has %s. %s", units.Plural(len(cells), "value"), cursorFileForms))
		}
		if err := f.add(cells[0], cells[1], cells[2]); err != nil {
			return r.fault(path, err)
		}
	}
	return nil
}

func (f *cursorFile) add(hexTopic, nodeText, sequenceText string) error {
	var topic string
	var err error
	if hexTopic != "" {
		topic, err = parseTopic(hexTopic)
		if err != nil {
			return err
		}
	}
	node, err := parseWhole("originator", nodeText, 32)
	if err != nil {
		return err
	}
	sequence, err := parseWhole("sequence", sequenceText, 64)
	if err != nil {
		return err
	}
	if f.clocks[topic] == nil {
		f.clocks[topic] = Clock{}
		if topic != "" {
			f.topics = append(f.topics, topic)
		}
	}
	if earlier, ok := f.clocks[topic][int32(node)]; ok && earlier != sequence {
		return fmt.Errorf("the file gives originator %d two different sequence numbers, %d and %d. Remove one", node, earlier, sequence)
	}
	f.clocks[topic][int32(node)] = sequence
	return nil
}

// grouped matches thousands separators. A single point is left out, as it may be a decimal one.
var grouped = lazyregexp.New(`^\d{1,3}(([,' \x{202f}’]\d{3})+|(\.\d{3}){2,})$`)

func parseWhole(what, text string, bits int) (int64, error) {
	digits := strings.TrimSuffix(strings.TrimSuffix(text, ".00"), ".0")
	if grouped().MatchString(digits) {
		digits = strings.Join(strings.FieldsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	n, err := strconv.ParseInt(digits, 10, bits)
	if err != nil || n < 0 {
		return 0, fmt.Errorf("the %s %q must be a whole number, written with digits only. %s", what, units.Clip(text, 40), cursorFileForms)
	}
	return n, nil
}

func readTopicFile(path string) ([]string, error) {
	text, err := queries.ReadTextFile(path)
	if err != nil {
		return nil, err
	}
	var topics []string
	seen := map[string]bool{}
	h, records := findHeader(readRecords(fenceLine().ReplaceAllString(text, "")), "topic")
	for _, r := range records {
		cells := r.filled()
		if h != nil {
			cells = []string{h.cell(r, "topic")}
		}
		for _, cell := range cells {
			topic, err := parseTopic(cell)
			if err != nil {
				return nil, r.fault(path, err)
			}
			if !seen[topic] {
				seen[topic], topics = true, append(topics, topic)
			}
		}
	}
	if len(topics) == 0 || len(topics) > maxTopics {
		return nil, fmt.Errorf("%s contains %s. Give 1 to 100,000 topics, in hex, one on each line", path, units.Plural(len(topics), "topic"))
	}
	return topics, nil
}

func parseTopic(text string) (string, error) {
	digits := strings.ToLower(text)
	for _, prefix := range [...]string{`\\x`, `\x`, "0x"} {
		digits = strings.TrimPrefix(digits, prefix)
	}
	topic, err := hex.DecodeString(digits)
	if err != nil || len(topic) == 0 {
		return "", fmt.Errorf("the topic %q is not hex: it needs pairs of the digits 0-9 and a-f", units.Clip(text, 40))
	}
	return string(topic), nil
}
