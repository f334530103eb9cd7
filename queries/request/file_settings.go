package request

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/hotleaf/plan/units"
	"example.com/hotleaf/queries/db"
)

const roleSetting = "role"

// IsApplied reports whether hotleaf follows a file's SET of a name.
func IsApplied(setting string) bool { return setting == roleSetting || db.CheckSetting(setting) == nil }

// WithFileSettings returns the request with the settings and the role that its query's file has set. Its own override them.
// They stay with the query until it runs, so that they never pass to the next query that is asked with the request.
func (r Request) WithFileSettings() Request {
	if len(r.Query.Settings) == 0 {
		return r
	}
	settings := maps.Clone(r.Query.Settings)
	if role := settings[roleSetting]; role != "none" {
		r.Role = cmp.Or(r.Role, role)
	}
	maps.DeleteFunc(settings, func(name, _ string) bool { return db.CheckSetting(name) != nil })
	for name := range r.Settings {
		delete(settings, strings.ToLower(name))
	}
	return r.Under(settings)
}

// FileNotices names the settings of the query's file that are not applied.
func (r Request) FileNotices() []string {
	ignored := slices.DeleteFunc(slices.Sorted(maps.Keys(r.Query.Settings)), IsApplied)
	if len(ignored) == 0 {
		return nil
	}
	return []string{"hotleaf ignored the file's SET commands for " + units.List(ignored, 5) + ". It applies only SET ROLE and the settings that --set accepts."}
}

// ReadsAlike reports whether two requests' queries would give the same rows under each other's settings.
func (r Request) ReadsAlike(other Request) bool {
	r, other = r.WithFileSettings(), other.WithFileSettings()
	differs := func(name string) bool { return db.ShapesRows(name) && r.Settings[name] != other.Settings[name] }
	return r.Role == other.Role && !slices.ContainsFunc(slices.AppendSeq(slices.Collect(maps.Keys(r.Settings)), maps.Keys(other.Settings)), differs)
}
