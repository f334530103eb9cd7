package db

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// flightBytes of SQL and values go to the server at once. They fit a socket's buffer, so sending never waits for a query.
	flightBytes = 16 << 10
	// answerLag is how far the server may be ahead of the answers that have been read.
	answerLag = time.Second
)

// A Queued is one query of a series.
type Queued struct {
	Call    Call
	Detail  Detail
	Warmups int
}

// A round is one run of a Queued query.
type round struct {
	ask         int
	first, last bool
	sql         string
	args        [][]byte
}

// Explain gets the custom plans of calls that have been Cleared. It tells starts of each as it waits for it, and gives
// answer its plan or its own fault. It sends many ahead, so that a distant server is not left idle between them.
// After an error, the series cannot go on.
func (s Series) Explain(ctx context.Context, asks []Queued, starts func(i int), answer func(i int, plan []byte, fault error)) error {
	var rounds []round
	for i, ask := range asks {
		if !s.Cleared(ask.Call) {
			return &RefusedError{"the query has not been checked"}
		}
		main := ask.Call.Query.Main
		for run := range ask.Warmups + 1 {
			rounds = append(rounds, round{i, run == 0, run == ask.Warmups, ask.Detail.prefix() + main.SQL, ask.Call.args(main.Params)})
		}
	}
	for len(rounds) > 0 {
		done, fault := s.fly(ctx, nextFlight(rounds), starts, answer)
		rounds = rounds[done:]
		if fault == nil {
			continue
		}
		failed := rounds[0].ask
		answer(failed, nil, locate(fault, asks[failed].Detail.prefix(), asks[failed].Call.Query.Main.SQL))
		if ctx.Err() != nil || s.tx.conn.pg.IsClosed() {
			return fault
		}
		err := s.recover(ctx)
		if err != nil {
			return err
		}
		for len(rounds) > 0 && rounds[0].ask == failed {
			rounds = rounds[1:]
		}
	}
	return nil
}

func nextFlight(rounds []round) []round {
	const framing = 100
	bytes := 0
	for i, r := range rounds {
		bytes += len(r.sql) + framing
		for _, arg := range r.args {
			bytes += len(arg)
		}
		if i > 0 && bytes > flightBytes {
			return rounds[:i]
		}
	}
	return rounds
}

// fly sends some rounds with one Sync after them all, so that a fault or a cancel makes the server skip the rest.
// It returns how many succeeded before the first fault.
func (s Series) fly(ctx context.Context, flight []round, starts func(int), answer func(int, []byte, error)) (done int, fault error) {
	flying, abort := context.WithCancel(ctx)
	defer abort()
	pipeline := s.tx.conn.pg.StartPipeline(flying)
	for _, r := range flight {
		pipeline.SendQueryParams(r.sql, r.args, nil, nil, nil)
		pipeline.SendQueryParams("ROLLBACK TO attempt", nil, nil, nil, nil)
		pipeline.SendFlushRequest()
	}
	sent := time.Now()
	for i, r := range flight {
		if r.first {
			starts(r.ask)
		}
		var rows [][][]byte
		began := time.Now().Add(-min(answerLag, time.Since(sent)))
		fault = s.tx.await(ctx, began, s.tx.policy.Timeout, func(bounded context.Context) (err error) {
			defer context.AfterFunc(bounded, abort)()
			if i == 0 {
				_ = pipeline.Sync() // reading reports its failure
			}
			rows, err = readRound(pipeline)
			if err != nil || i == len(flight)-1 {
				err = cmp.Or(err, pipeline.Close())
			}
			return err
		})
		if fault != nil {
			return i, fault
		}
		if r.last {
			plan, fault := onlyPlan(rows)
			answer(r.ask, plan, fault)
		}
	}
	return len(flight), nil
}

// readRound reads the answers to an EXPLAIN and to its rollback, and returns the first.
func readRound(pipeline *pgconn.Pipeline) ([][][]byte, error) {
	var results [2]*pgconn.Result
	for i := range results {
		next, err := pipeline.GetResults()
		reader, ok := next.(*pgconn.ResultReader)
		if !ok {
			return nil, cmp.Or(err, errors.New("the server left a query unanswered"))
		}
		results[i] = reader.Read()
		if results[i].Err != nil {
			return nil, results[i].Err
		}
	}
	return results[0].Rows, nil
}
