package study

import (
	"strings"
	"testing"

	"example.com/hotleaf/queries/request"
)

func TestARequestCarriesTheOptions(t *testing.T) {
	r := request.Usual()
	o := OptionsOf(r)
	if o.Cursor.String() != "20" || o.Limit != 500 || o.RowsPerEntry != 50 {
		t.Errorf("the defaults are %+v", o)
	}

	o.Limit, o.Topics.Count, o.Omit = 7, 20, []int32{11}
	r.Workload = o
	if moved := OptionsOf(r.On(request.Data{Dataset: "other"})); moved.Limit != 7 || moved.Topics.Count != 0 || moved.Omit != nil {
		t.Errorf("other data must keep the limit, and drop the topics and originators, but has %+v", moved)
	}

	o.Limit = -1
	r.Workload = o
	if err := r.Check(); err == nil || !strings.Contains(err.Error(), "--limit") {
		t.Errorf("a negative limit gives %v", err)
	}
}
