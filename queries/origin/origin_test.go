package origin

import (
	"strings"
	"testing"

	"example.com/hotleaf/plan/catalog"
)

func TestAnUntestedServerIsNamed(t *testing.T) {
	for o, want := range map[Origin]string{
		{}:                                "",
		{Version: catalog.OldestTested}:   "",
		{Version: catalog.NewestTested}:   "",
		{Version: 12}:                     "This server is PostgreSQL 12,",
		{Version: 99}:                     "This server is PostgreSQL 99,",
		{Version: 15, Fork: "YugabyteDB"}: "This server is YugabyteDB,",
	} {
		got, isUntested := o.UntestedNotice(), want != ""
		if !strings.HasPrefix(got, want) || (got != "") != isUntested || strings.Contains(o.String(), "untested") != isUntested {
			t.Errorf("%q has the notice %q, want %q", o, got, want)
		}
	}
}
