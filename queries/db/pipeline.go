package db

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// batchBytes of SQL and values go to the server at once. They fit a socket's buffer, so sending never waits for a query.
	batchBytes = 16 << 10
	// answerLag is how far the server may be ahead of the answers that have been read.
	answerLag = time.Second
)

// A Queued is one query of a series.
type Queued struct {
	Call    Call
	Detail  Detail
	Warmups int
}

// An execution is one run of a Queued query.
type execution struct {
	query       int // its place in the queue
	first, last bool
	sql         string
	args        [][]byte
}

// Explain gets the custom plans of calls that have been Cleared. It calls starts when it begins to wait for one, and
// answer with its plan or its error. It sends many ahead, so that a distant server is not left idle between them.
// After an error, the series cannot go on.
func (s Series) Explain(ctx context.Context, queue []Queued, starts func(i int), answer func(i int, plan []byte, fault error)) error {
	var executions []execution
	for i, queued := range queue {
		if !s.Cleared(queued.Call) {
			return &RefusedError{"hotleaf has not checked that the query is safe"}
		}
		main := queued.Call.Query.Main
		for run := range queued.Warmups + 1 {
			executions = append(executions, execution{i, run == 0, run == queued.Warmups, queued.Detail.prefix() + main.SQL, queued.Call.args(main.Params)})
		}
	}
	for len(executions) > 0 {
		done, fault := s.sendBatch(ctx, nextBatch(executions), starts, answer)
		executions = executions[done:]
		if fault == nil {
			continue
		}
		failed := executions[0].query
		answer(failed, nil, locate(fault, queue[failed].Detail.prefix(), queue[failed].Call.Query.Main.SQL))
		if ctx.Err() != nil || s.tx.conn.pg.IsClosed() {
			return fault
		}
		err := s.recover(ctx)
		if err != nil {
			return err
		}
		for len(executions) > 0 && executions[0].query == failed {
			executions = executions[1:]
		}
	}
	return nil
}

func nextBatch(executions []execution) []execution {
	const framing = 100
	bytes := 0
	for i, r := range executions {
		bytes += len(r.sql) + framing
		for _, arg := range r.args {
			bytes += len(arg)
		}
		if i > 0 && bytes > batchBytes {
			return executions[:i]
		}
	}
	return executions
}

// sendBatch sends some executions with one Sync after them all, so that a fault or a cancel makes the server skip the rest.
// It returns how many succeeded before the first fault.
func (s Series) sendBatch(ctx context.Context, batch []execution, starts func(int), answer func(int, []byte, error)) (done int, fault error) {
	running, abort := context.WithCancel(ctx)
	defer abort()
	pipeline := s.tx.conn.pg.StartPipeline(running)
	for _, r := range batch {
		pipeline.SendQueryParams(r.sql, r.args, nil, nil, nil)
		pipeline.SendQueryParams("ROLLBACK TO attempt", nil, nil, nil, nil)
		pipeline.SendFlushRequest()
	}
	sent := time.Now()
	for i, r := range batch {
		if r.first {
			starts(r.query)
		}
		var rows [][][]byte
		began := time.Now().Add(-min(answerLag, time.Since(sent)))
		fault = s.tx.await(ctx, began, s.tx.policy.Timeout, func(bounded context.Context) (err error) {
			defer context.AfterFunc(bounded, abort)()
			if i == 0 {
				_ = pipeline.Sync() // reading reports its failure
			}
			rows, err = readExecution(pipeline)
			if err != nil || i == len(batch)-1 {
				err = cmp.Or(err, pipeline.Close())
			}
			return err
		})
		if fault != nil {
			return i, fault
		}
		if r.last {
			plan, fault := onlyPlan(rows)
			answer(r.query, plan, fault)
		}
	}
	return len(batch), nil
}

// readExecution reads the answers to an EXPLAIN and to its rollback, and returns the first.
func readExecution(pipeline *pgconn.Pipeline) ([][][]byte, error) {
	var results [2]*pgconn.Result
	for i := range results {
		next, err := pipeline.GetResults()
		reader, ok := next.(*pgconn.ResultReader)
		if !ok {
			return nil, cmp.Or(err, errors.New("the server sent no result for a query"))
		}
		results[i] = reader.Read()
		if results[i].Err != nil {
			return nil, results[i].Err
		}
	}
	return results[0].Rows, nil
}
