package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const commandTimeLimit = 15 * time.Minute

// hotleaf is the program that is scored. Only its documented flags and JSON are used, so any release will do.
type hotleaf struct {
	path, home, dsn string
	twin            bool
}

// A fix is statements to run first, a rewritten query, or both.
type fix struct {
	SQL   string `json:"sql"`
	Query string `json:"query"`
}

// advice is what hotleaf made of one case.
type advice struct {
	fix
	findings []string      // the names of the rules that fired, and the hot partitions
	tryTime  time.Duration // 0 unless the fix came from try
}

// advise returns the first fix that run prints, or the one that try --twin chooses.
func (h hotleaf) advise(ctx context.Context, c testCase) (advice, error) {
	var a advice
	var report struct {
		Plans []struct {
			Findings []struct {
				fix
				Rule string
			}
			Partitions []struct {
				Label string
				Hot   bool
			}
		}
	}
	if err := h.decode(ctx, &report, c, "run"); err != nil {
		return a, err
	}
	if len(report.Plans) == 0 {
		return a, errors.New("hotleaf run printed no plan")
	}
	for _, finding := range report.Plans[0].Findings {
		a.findings = append(a.findings, finding.Rule)
		if a.fix == (fix{}) {
			a.fix = finding.fix
		}
	}
	for _, partition := range report.Plans[0].Partitions {
		if partition.Hot {
			a.findings = append(a.findings, "hot "+partition.Label)
		}
	}
	if !h.twin {
		return a, nil
	}
	var chosen fix
	start := time.Now()
	if err := h.decode(ctx, &chosen, c, "try", "--twin"); err != nil {
		return a, err
	}
	a.fix, a.tryTime = chosen, time.Since(start)
	return a, nil
}

// decode runs a command on the case's file, and reads the JSON that it prints.
func (h hotleaf) decode(ctx context.Context, into any, c testCase, command ...string) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeLimit)
	defer cancel()
	args := slices.Concat(command, []string{c.file, "--dsn", h.dsn, "--warmups", "1", "--format", "json"}, c.flags)
	cmd := exec.CommandContext(ctx, h.path, args...)
	cmd.Env = append(os.Environ(), "HOTLEAF_HOME="+h.home)
	out, err := output(cmd)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(out), into); err != nil {
		return fmt.Errorf("hotleaf %s printed bad JSON: %w", command[0], err)
	}
	return nil
}

// output returns what a program prints. If the program fails, the error has its message.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", cmd.Path, err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
