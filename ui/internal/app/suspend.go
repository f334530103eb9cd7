package app

import (
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// stopWait is more than enough time for a stop signal to take effect.
const stopWait = 500 * time.Millisecond

// suspend gives the terminal back to the shell until the job goes on.
func (a *App) suspend() {
	a.send(tea.Exec(suspension{}, func(error) tea.Msg { return tea.EnableMouseCellMotion() }))
}

// A suspension replaces tea.Suspend. That hangs if no shell controls the job, because the system then drops the signal.
type suspension struct{}

func (suspension) Run() error {
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	err := syscall.Kill(0, syscall.SIGTSTP) // the whole job, as the terminal would
	select {
	case <-continued:
	case <-time.After(stopWait):
	}
	return err
}

func (suspension) SetStdin(io.Reader)  {}
func (suspension) SetStdout(io.Writer) {}
func (suspension) SetStderr(io.Writer) {}
