package tune

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestABuildIsCancelledAtTheDeadlineWithoutEndingTheSearch(t *testing.T) {
	build := func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	}
	s := &search{deadline: time.Now()}
	if err := s.byDeadline(t.Context(), build); !errors.Is(err, errOutOfTime) {
		t.Errorf("at the deadline: %v", err)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := s.byDeadline(stopped, build); !errors.Is(err, context.Canceled) {
		t.Errorf("after Ctrl-C: %v", err)
	}
}
