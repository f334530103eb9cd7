// Package crash keeps the stack of a recovered panic, for a bug report.
package crash

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// FolderVariable names the environment variable that says where stacks go, in place of the temporary folder.
const FolderVariable = "HOTLEAF_CRASH_DIR"

var (
	mu sync.Mutex
	// written holds the file of each call path, since a fault in drawing comes back with every frame.
	written = map[callPath]string{}
)

type callPath [16]uintptr

// Report writes the stack to a file, and returns an error that names the file.
// Call it from the deferred function that recovered the fault, while the stack still shows the cause.
func Report(fault any) error {
	path, err := writeOnce(fmt.Sprintf("panic: %v\n\n%s", fault, debug.Stack()))
	if err != nil {
		return fmt.Errorf("a bug in hotleaf (%v). Please report it with this stack, which could not be saved (%w):\n%s", fault, err, debug.Stack())
	}
	return fmt.Errorf("a bug in hotleaf (%v). Please report it. Say what you did just before, and attach the file %s", fault, path)
}

func writeOnce(text string) (path string, err error) {
	var key callPath
	runtime.Callers(0, key[:])
	mu.Lock()
	defer mu.Unlock()
	if _, err := os.Stat(written[key]); err == nil {
		return written[key], nil
	}
	file, err := os.CreateTemp(os.Getenv(FolderVariable), "hotleaf-crash-*.txt")
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := file.WriteString(text); err != nil {
		return "", err
	}
	written[key] = file.Name()
	return file.Name(), nil
}
