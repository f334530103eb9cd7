package lab

import "time"

// Progress is how far a long operation has come.
type Progress struct {
	Step     string
	Fraction float64       // from 0 to 1, or negative if unknown
	Left     time.Duration // 0 if unknown
	Announce bool          // worth a line even in a log, as a download is
}

// A Reporter is told of progress, from any goroutine but by one at a time.
type Reporter func(Progress)

// A pace reports progress through a known number of steps.
type pace struct {
	report      Reporter
	done, steps int
	started     time.Time
}

func newPace(steps int, report Reporter) *pace {
	return &pace{report: report, steps: steps, started: time.Now()}
}

func (p *pace) step(name string) {
	progress := Progress{Step: name, Fraction: float64(p.done) / float64(p.steps)}
	if p.done >= 4 {
		progress.Left = time.Since(p.started) / time.Duration(p.done) * time.Duration(p.steps-p.done)
	}
	p.done++
	p.report(progress)
}
