package workload

import (
	"runtime"
	"sync"
)

// inParallel hands a fault in the work to its caller's goroutine, where it is reported like any other.
func inParallel[T any](all []T, work func(T)) {
	var working sync.WaitGroup
	faults := make([]any, runtime.GOMAXPROCS(0))
	for worker := range faults {
		working.Go(func() {
			defer func() { faults[worker] = recover() }()
			for i := worker; i < len(all); i += len(faults) {
				work(all[i])
			}
		})
	}
	working.Wait()
	for _, fault := range faults {
		if fault != nil {
			panic(fault)
		}
	}
}
