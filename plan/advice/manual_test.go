package advice_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"example.com/hotleaf/plan/advice"
)

var table = regexp.MustCompile(`(?m)^\| Rule \|.*\n(\|.*\n)+`)

// Each section of the manual that has a table of rules gets those whose Topic is its heading.
func TestTheManualListsTheRules(t *testing.T) {
	const path = "../../docs/reference/findings.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]string{}
	for _, rule := range advice.Rules {
		rows[rule.Topic] += fmt.Sprintf("| `%s` | %s | %s |\n", rule.Name, rule.When, rule.Fix)
	}
	sections := strings.Split(string(data), "\n## ")
	for i, section := range sections {
		if heading, _, _ := strings.Cut(section, "\n"); table.MatchString(section) {
			sections[i] = table.ReplaceAllLiteralString(section, "| Rule | When | Fix |\n|---|---|---|\n"+rows[heading])
			delete(rows, heading)
		}
	}
	for topic, left := range rows {
		t.Errorf("%s has no table of rules under the heading %q, for:\n%s", path, topic, left)
	}
	text := strings.Join(sections, "\n## ")
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if text != string(data) {
		t.Errorf("the manual is out of date. Run this test with -update.\n%s", udiff.Unified(path, "now", string(data), text))
	}
}

func TestEveryRuleIsListedOnceAndHasACase(t *testing.T) {
	findingLine := regexp.MustCompile(`(?m)^([a-z-]+): `)
	var reported, listed []string
	for _, path := range casePaths(t) {
		for _, match := range findingLine.FindAllStringSubmatch(readCase(t, path).section("findings"), -1) {
			reported = append(reported, match[1])
		}
	}
	for _, rule := range advice.Rules {
		if slices.Contains(listed, rule.Name) || rule.When == "" {
			t.Errorf("%s is listed twice, or does not say when it fires", rule.Name)
		}
		if !slices.Contains(reported, rule.Name) {
			t.Errorf("no case in testdata/cases has a finding of %s", rule.Name)
		}
		listed = append(listed, rule.Name)
	}
	for _, name := range reported {
		if !slices.Contains(listed, name) {
			t.Errorf("a case has a finding of %s, which is not in advice.Rules", name)
		}
	}
}
