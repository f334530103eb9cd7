package engine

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

// Silent is the Reporter for work whose steps are not worth telling.
func Silent(Progress) {}

// A Pace reports progress through a known number of steps.
type Pace struct {
	report      Reporter
	done, steps int
	started     time.Time
}

// NewPace starts the clock.
func NewPace(steps int, report Reporter) *Pace {
	return &Pace{report: report, steps: steps, started: time.Now()}
}

// Step reports that the next step begins.
func (p *Pace) Step(name string) {
	progress := Progress{Step: name, Fraction: float64(p.done) / float64(p.steps)}
	if p.done >= 4 {
		progress.Left = time.Since(p.started) / time.Duration(p.done) * time.Duration(p.steps-p.done)
	}
	p.done++
	p.report(progress)
}
