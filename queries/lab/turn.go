package lab

import "context"

// inTurn does some work once no other operation is running, unless the context ends first.
func inTurn[T any](ctx context.Context, l *Lab, work func() (T, error)) (result T, err error) {
	select {
	case l.turn <- struct{}{}:
	case <-ctx.Done():
		return result, ctx.Err()
	}
	defer l.endTurn()
	return work()
}

// awaitTurn is for work that must not be given up, such as cleaning up. Follow it with endTurn.
func (l *Lab) awaitTurn() { l.turn <- struct{}{} }

func (l *Lab) endTurn() { <-l.turn }
