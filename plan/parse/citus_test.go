package parse

import "testing"

const citusText = `Custom Scan (Citus Adaptive) (actual time=9.0..9.0 rows=2 loops=1)
  Task Count: 2
  ->  Task
        Node: host=a
        ->  Seq Scan on sales_102 sales (actual time=1.0..6.0 rows=1 loops=1)
            Execution Time: 6.5 ms
  ->  Task
        Node: host=b
        ->  Seq Scan on sales_103 sales (actual time=1.0..7.0 rows=1 loops=1)
Execution Time: 9.5 ms
`

const citusJSON = `[{"Plan": {"Node Type": "Custom Scan", "Custom Plan Provider": "Citus Adaptive",
  "Actual Startup Time": 9.0, "Actual Total Time": 9.0, "Actual Rows": 2, "Actual Loops": 1,
  "Distributed Query": {"Job": {"Task Count": 2, "Tasks": [
    {"Node": "host=a", "Remote Plan": [[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "sales_102", "Alias": "sales",
      "Actual Startup Time": 1.0, "Actual Total Time": 6.0, "Actual Rows": 1, "Actual Loops": 1}, "Execution Time": 6.5}]]},
    {"Node": "host=b", "Remote Plan": [[{"Plan": {"Node Type": "Seq Scan", "Relation Name": "sales_103", "Alias": "sales",
      "Actual Startup Time": 1.0, "Actual Total Time": 7.0, "Actual Rows": 1, "Actual Loops": 1}}]]}]}}},
  "Execution Time": 9.5}]`

const citusXML = `<explain><Query><Plan><Node-Type>Custom Scan</Node-Type><Distributed-Query><Job><Tasks><Task><Node>host=a</Node>
<Remote-Plan><explain><Query><Plan><Node-Type>Result</Node-Type></Plan></Query></explain></Remote-Plan>
</Task></Tasks></Job></Distributed-Query></Plan></Query></explain>`

const citusYAML = `- Plan:
    Node Type: "Custom Scan"
    Distributed Query:
      Job:
        Tasks:
          - Node: "host=a"
            Remote Plan:
              - Plan:
                  Node Type: "Result"
`

func TestCitusTasksBecomeRemoteNodes(t *testing.T) {
	wantSamePlan(t, citusText, citusJSON)
	wantSamePlan(t, citusXML, citusYAML)
	if p := readBare(t, citusYAML, 1)[0]; len(p.Nodes) != 3 || !p.Nodes[2].Remote {
		t.Errorf("got %s", dumpPlan(p))
	}
	p := readBare(t, citusText, 1)[0]
	if len(p.Nodes) != 5 || p.Root.Remote || p.Nodes[1].Type != "Task" || !p.Nodes[1].Remote || !p.Nodes[4].Remote {
		t.Fatalf("got %s", dumpPlan(p))
	}
	// The tasks ran side by side, so they share the scan's 9 ms.
	if p.Costliest() != p.Nodes[4] || p.Total.MS < 8.999 || p.Total.MS > 9.001 || len(p.Warnings) > 0 {
		t.Errorf("costliest is %s, total %v ms, warnings %q", p.Costliest(), p.Total.MS, p.Warnings)
	}
}
