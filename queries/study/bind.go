package study

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries"
	"example.com/hotleaf/queries/db"
	"example.com/hotleaf/queries/engine"
	"example.com/hotleaf/queries/request"
	"example.com/hotleaf/queries/study/cursor"
)

// A job is the engine's job, with the subscription that its parameters stand for.
type job struct {
	*engine.Job
	Options
	study       *Study
	gateway     *gateway
	cursors     cursor.Set
	originators []cursor.Originator
	sampled     bool // its topics are from the user's rows
}

// Bind is the engine's Binder. It fills in the cursors and topics of a query that takes them.
func (s *Study) Bind(ctx context.Context, j *engine.Job) error {
	// Generated rows have none of the shape that the study's cursors are made for.
	if !j.Query.Builtin() && (hasAllValues(j) || j.Site.Generated) {
		return nil
	}
	// On the user's database, a lone @topics may have nothing to do with the study.
	_, given := j.Params["topics"]
	belongsToStudy := j.Query.Builtin() || j.Site.Defaults != ""
	wantsTopics := j.Query.Uses("topics") && !given && belongsToStudy
	if !TakesCursors(j.Query) && !wantsTopics {
		return nil
	}
	err := (&job{Job: j, Options: OptionsOf(j.Request), study: s}).subscribe(ctx)
	nothingToBind := errors.Is(err, ErrNoGateway) || errors.Is(err, errNoRows) || errors.Is(err, errNoTopics)
	if nothingToBind && !j.Query.Builtin() {
		return nil // the names are the user's own, and get their values as any others do
	}
	return err
}

// hasAllValues reports whether the user has given every parameter a value, so that the study has nothing to add.
func hasAllValues(j *engine.Job) bool {
	return !slices.ContainsFunc(j.Query.Params(), func(name string) bool {
		_, given := j.Params[name]
		return !given
	})
}

// prepare readies a request for one of the study's own operations.
func (s *Study) prepare(ctx context.Context, r request.Request, progress engine.Reporter) (*job, error) {
	site, err := s.engine.Open(ctx, r.Data, progress)
	if err != nil {
		return nil, err
	}
	j := &job{Job: site.Unbound(r), Options: OptionsOf(r), study: s}
	if err := j.subscribe(ctx); err != nil {
		return nil, err
	}
	return j, j.CheckParams(ctx)
}

// mustPage returns an error unless every query takes cursors.
func mustPage(all ...queries.Query) error {
	if len(all) == 0 {
		return errors.New("no query was given")
	}
	for _, q := range all {
		if !TakesCursors(q) {
			return fmt.Errorf("%s does not fetch pages of rows as the built-in example's queries do. It must use the same parameters, such as @cursor_node_ids and @cursor_seq_ids", q.Name)
		}
	}
	return nil
}

// subscribe finds the tables, the originators and the topics, and binds the job at its first cursors.
func (j *job) subscribe(ctx context.Context) (err error) {
	j.gateway, err = j.study.gateway(ctx, j.Site, j.Request)
	if err != nil {
		return err
	}
	j.Query = WithBlobTable(j.Query, j.gateway.Blobs)
	j.originators, err = j.knownOriginators(ctx)
	if err != nil {
		return err
	}
	topics, err := j.topics(ctx)
	if err != nil {
		return err
	}
	return j.startCursors(ctx, topics)
}

func (j *job) startCursors(ctx context.Context, topics []string) error {
	var known []string
	for _, o := range j.originators {
		known = append(known, strconv.Itoa(int(o.ID)))
	}
	for _, node := range j.Omit {
		if !slices.Contains(known, strconv.Itoa(int(node))) {
			return fmt.Errorf("there is no originator %d to omit. The originators are %s", node, units.List(known, 20))
		}
	}
	at, notice, byTime := j.Cursor.Time()
	if !byTime {
		j.setCursors(j.Cursor.Place(topics, j.originators, j.Seed))
		return nil
	}
	if notice != "" {
		j.Notices = append(j.Notices, notice)
	}
	clock, err := j.clockAt(ctx, at)
	if err != nil {
		return err
	}
	j.setCursors(cursor.Uniform(topics, clock))
	return nil
}

// setCursors binds the job at these cursors.
func (j *job) setCursors(cursors cursor.Set) {
	cursors.Omit(j.Omit)
	if !j.NoFill {
		cursors.Fill(j.originators)
	}
	j.cursors, j.Call = cursors, j.callAt(cursors)
	if TakesCursors(j.Query) {
		j.Binding = engine.Binding{
			Conditions: []string{"cursors " + j.Cursor.Label(), units.Plural(len(cursors.Topics), "topic")},
			Round:      j.Cursor.Label(), Tip: tip(j.Request), CheckRows: j.checkRows,
		}
	}
}

func (j *job) callAt(cursors cursor.Set) db.Call {
	return j.CallWith(cursors.Values(perTopic(j.Query), j.Page))
}
