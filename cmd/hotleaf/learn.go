package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/hotleaf/queries/lab"
	"example.com/hotleaf/queries/private"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/ui"
	"example.com/hotleaf/ui/lesson"
)

func (a *app) learnCommand() *cobra.Command {
	var step int
	cmd := &cobra.Command{
		Use:   "learn [LESSON]",
		Short: "Take a guided lesson on the private database",
		Long: "Take a lesson: each step asks for a prediction, runs a real query and explains the result.\n" +
			"LESSON is a name, or a YAML file of your own. Without it, hotleaf lists the lessons.\n" +
			"On a terminal, a lesson continues at the step where you stopped.",
		Example: `  hotleaf learn
  hotleaf learn reading-a-plan
  hotleaf learn covering-index --step 6
  hotleaf learn covering-index --format markdown`,
		Args: takes(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
			for _, l := range lesson.All() {
				names = append(names, cobra.CompletionWithDesc(l.Name, l.Summary))
			}
			return names, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			hasStep := cmd.Flags().Changed("step")
			if len(args) == 0 && hasStep {
				return usage(errors.New("--step needs a lesson, as in: hotleaf learn reading-a-plan --step 3"))
			}
			if len(args) == 0 && a.interactive() {
				return a.learn(cmd, nil, 0)
			}
			if len(args) == 0 {
				return a.print(lesson.Syllabus(lesson.All()))
			}
			l, err := lesson.Find(args[0])
			if err != nil {
				return usage(err)
			}
			if hasStep && (step < 1 || step > len(l.Steps)) {
				return usage(fmt.Errorf("%s has no step %d. Give --step a number from 1 to %d", l.Name, step, len(l.Steps)))
			}
			return a.learn(cmd, l, step)
		},
	}
	cmd.Flags().IntVar(&step, "step", 0, "start at step `N`; 1 starts the lesson again")
	a.flags.addFormatFlag(cmd)
	a.flags.ignoreDSNFlag(cmd)
	return cmd
}

// learn takes a lesson. In the explorer it may be nil, to choose one there. The step is 0 if none was given.
func (a *app) learn(cmd *cobra.Command, l *lesson.Lesson, step int) (err error) {
	a.lab = lab.Private(&a.server)
	if a.interactive() {
		r := request.Usual()
		r.Data, err = private.Choose(cmp.Or(l, lesson.All()[0]).Dataset, "")
		if err != nil {
			return usage(err)
		}
		return a.explore(cmd, ui.Options{Lab: a.lab, Request: r, Learn: true, Lesson: l, LessonStep: step})
	}
	paging, err := a.usualPaging()
	if err != nil {
		return err
	}
	session, err := lesson.Start(l, a.lab, paging)
	if err != nil {
		return usage(err)
	}
	defer func() { err = cmp.Or(err, session.Close()) }()
	handout, err := session.Handout(cmd.Context(), max(0, step-1), a.progress.report)
	if err != nil {
		return err
	}
	return a.print(handout)
}
