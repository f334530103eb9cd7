package tune

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
)

const (
	// defaultTimeLimit bounds a search for which the user has set no limit.
	defaultTimeLimit = 2 * time.Minute
	// A candidate is stopped after so many times the baseline's time, but is always given leastRunTimeLimit.
	slowdownLimit     = 5
	leastRunTimeLimit = 2 * time.Second
	// leastTimeout lets the statements that prepare a run finish, even at the deadline.
	leastTimeout = 50 * time.Millisecond
	// The last of so many parts of the time limit is kept for making the best fix leaner, and for its cost on inserts.
	timeLimitParts = 4
)

// errOutOfTime is the error of a candidate whose build was stopped at the deadline.
var errOutOfTime = errors.New("the time limit ran out")

// setTimeLimit starts the clock. With a trial database, the default limit starts only after the first candidate,
// since to copy a large table and build one index on it may take longer than that.
func (s *search) setTimeLimit() {
	startsLater := s.asked.TimeLimit == 0 && s.databases.CanOpen(s.request)
	s.asked.TimeLimit = cmp.Or(s.asked.TimeLimit, defaultTimeLimit)
	if !startsLater {
		s.request.Timeout = min(s.request.Timeout, s.asked.TimeLimit)
		s.startClock()
	}
}

func (s *search) startClock() {
	if s.deadline.IsZero() {
		s.deadline = time.Now().Add(s.asked.TimeLimit)
	}
}

func (s *search) timeLeft() time.Duration {
	if s.deadline.IsZero() {
		return s.asked.TimeLimit
	}
	return time.Until(s.deadline)
}

func (s *search) isPastDeadline() bool { return s.timeLeft() <= 0 }

// isShortOfTime reports whether it is too late to look for further candidates, and notes that for the report.
func (s *search) isShortOfTime() bool {
	short := s.timeLeft() < s.asked.TimeLimit/timeLimitParts
	if short {
		s.result.cutShort = s.outOfTime()
	}
	return short
}

// endByTime gives up the candidates that are left.
func (s *search) endByTime() {
	s.result.cutShort = s.outOfTime()
	s.skipRest(s.outOfTime())
}

func (s *search) outOfTime() string {
	return "the time limit of " + s.asked.TimeLimit.String() + " ran out"
}

// byDeadline runs work that no statement timeout bounds, such as an index build, and cancels it at the deadline.
func (s *search) byDeadline(ctx context.Context, work func(context.Context) error) error {
	if s.deadline.IsZero() {
		return work(ctx)
	}
	limited, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	err := work(limited)
	if err != nil && limited.Err() != nil && ctx.Err() == nil {
		return errOutOfTime
	}
	return err
}

// runTimeLimit is how long a candidate may run, where the query as it stands took so many milliseconds.
func runTimeLimit(timeout time.Duration, baselineMS float64) time.Duration {
	if baselineMS == 0 {
		return timeout
	}
	return min(timeout, max(leastRunTimeLimit, time.Duration(slowdownLimit*baselineMS)*time.Millisecond))
}

// unansweredAsTimeout makes a plain timeout of a run that ignored its cancel, so that the search goes on with a new connection.
// It returns any other error as it is, and that one too if the server cannot be reached.
func (s *search) unansweredAsTimeout(ctx context.Context, err error) error {
	unanswered, ok := errors.AsType[*db.UnansweredError](err)
	if !ok {
		return err
	}
	s.progress(engine.Progress{Step: "Waiting for the server to stop a query that timed out", Fraction: -1})
	ended, unreachable := unanswered.AwaitEnd(ctx, min(s.timeLeft(), s.asked.TimeLimit/timeLimitParts))
	if unreachable != nil {
		return err
	}
	if !ended {
		s.warn("A query that timed out did not stop when it was cancelled, and may have slowed the later runs. Check whether it is still in pg_stat_activity")
	}
	return &db.TimeoutError{After: unanswered.After}
}
