package sqltext

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v5"

	"example.com/hotleaf/plan/internal/pgnode"
	"example.com/hotleaf/plan/lazyregexp"
)

// A Session follows the settings that a file's statements make, as the server would. The zero value has none.
type Session struct {
	settings
	saved []savepoint // the first is the start of the transaction
}

// The maps of settings are replaced and never changed, since queries and savepoints share them.
type settings struct {
	now     map[string]string
	lasting map[string]string // those that outlast the transaction
}

type savepoint struct {
	name string
	settings
}

// Settings returns those that are in force, by their names in lower case. The caller must not change the map.
func (s *Session) Settings() map[string]string { return s.now }

// mayBeSessionCommand spares most queries the parser.
var mayBeSessionCommand = lazyregexp.New(`(?i)^(?:\s+|--.*\n|/\*(?s:.*?)\*/)*(?:(?:set|reset|discard|begin|start|commit|end|rollback|abort|savepoint|release)\b|select\s+(?:pg_catalog\.)?set_config\b)`)

// Follow reports whether a statement does nothing but change settings or mark a transaction, and takes note of it.
// It also returns the setting that the statement names, if it names one.
func (s *Session) Follow(sql string) (setting string, followed bool) {
	if !mayBeSessionCommand().MatchString(sql) {
		return "", false
	}
	tree, err := Parse(sql)
	if err != nil || len(tree.Stmts) != 1 {
		return "", false // it is reported when it is run
	}
	switch stmt := tree.Stmts[0].Stmt; {
	case stmt.GetVariableSetStmt() != nil:
		return s.followSet(stmt.GetVariableSetStmt()), true
	case stmt.GetTransactionStmt() != nil:
		return "", s.followTransaction(stmt.GetTransactionStmt())
	case stmt.GetDiscardStmt().GetTarget() == pg.DiscardMode_DISCARD_ALL:
		*s = Session{}
		return "all", true
	default:
		return s.followSetConfig(stmt.GetSelectStmt())
	}
}

func (s *Session) followSet(set *pg.VariableSetStmt) (name string) {
	name = strings.ToLower(set.Name)
	switch set.Kind { //nolint:exhaustive // SET TRANSACTION and FROM CURRENT change no value
	case pg.VariableSetKind_VAR_SET_VALUE:
		s.change(set.IsLocal, func(m map[string]string) { m[name] = settingValue(name, set.Args) })
	case pg.VariableSetKind_VAR_SET_DEFAULT, pg.VariableSetKind_VAR_RESET:
		s.change(set.IsLocal, func(m map[string]string) { delete(m, name) })
	case pg.VariableSetKind_VAR_RESET_ALL:
		s.change(false, func(m map[string]string) { maps.DeleteFunc(m, func(name, _ string) bool { return name != "role" }) })
		return "all"
	}
	return name
}

// followSetConfig takes SELECT set_config('name', 'value', false), with constants and nothing else.
func (s *Session) followSetConfig(query *pg.SelectStmt) (name string, followed bool) {
	if len(query.GetTargetList()) != 1 || query.FromClause != nil || query.WhereClause != nil {
		return "", false
	}
	call := query.TargetList[0].GetResTarget().GetVal().GetFuncCall()
	args := call.GetArgs()
	if len(args) != 3 || pgnode.LastName(call.Funcname) != "set_config" {
		return "", false
	}
	key, value, local := args[0].GetAConst().GetSval(), args[1].GetAConst().GetSval(), args[2].GetAConst().GetBoolval()
	if key == nil || value == nil || local == nil {
		return "", false
	}
	name = strings.ToLower(key.Sval)
	s.change(local.Boolval, func(m map[string]string) { m[name] = value.Sval })
	return name, true
}

func (s *Session) change(local bool, edit func(map[string]string)) {
	edited := func(old map[string]string) map[string]string {
		fresh := map[string]string{}
		maps.Copy(fresh, old)
		edit(fresh)
		return fresh
	}
	s.now = edited(s.now)
	if !local {
		s.lasting = edited(s.lasting)
	}
}

func (s *Session) followTransaction(stmt *pg.TransactionStmt) bool {
	latest := len(s.saved) - 1
	for latest >= 0 && s.saved[latest].name != stmt.SavepointName {
		latest--
	}
	switch stmt.Kind { //nolint:exhaustive // a prepared transaction outlives the session
	case pg.TransactionStmtKind_TRANS_STMT_BEGIN, pg.TransactionStmtKind_TRANS_STMT_START:
		if latest < 0 {
			s.saved = []savepoint{{"", s.settings}}
		}
	case pg.TransactionStmtKind_TRANS_STMT_SAVEPOINT:
		s.saved = append(s.saved, savepoint{stmt.SavepointName, s.settings})
	case pg.TransactionStmtKind_TRANS_STMT_RELEASE:
		if latest >= 0 {
			s.saved = s.saved[:latest]
		}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK_TO:
		if latest >= 0 {
			s.settings, s.saved = s.saved[latest].settings, s.saved[:latest+1]
		}
	case pg.TransactionStmtKind_TRANS_STMT_ROLLBACK:
		if latest >= 0 {
			s.settings = s.saved[latest].settings
		}
		fallthrough
	case pg.TransactionStmtKind_TRANS_STMT_COMMIT:
		s.now, s.saved = s.lasting, nil
		if stmt.Chain {
			s.saved = []savepoint{{"", s.settings}}
		}
		return latest >= 0 // otherwise it is meant for a transaction that is not the file's
	default:
		return false
	}
	return true
}

// listsOfNames are the settings whose items the server quotes as names.
var listsOfNames = []string{"search_path", "temp_tablespaces"}

// settingValue turns what follows SET name = into the text that set_config takes for it.
func settingValue(name string, args []*pg.Node) string {
	items := make([]string, len(args))
	for i, arg := range args {
		switch constant := arg.GetAConst(); {
		case arg.GetTypeCast() != nil: // only in SET TIME ZONE
			items[i] = "INTERVAL " + Quote(arg.GetTypeCast().GetArg().GetAConst().GetSval().GetSval())
		case constant.GetIval() != nil:
			items[i] = strconv.Itoa(int(constant.GetIval().Ival))
		case constant.GetFval() != nil:
			items[i] = constant.GetFval().Fval
		case slices.Contains(listsOfNames, name):
			items[i] = Identifier(constant.GetSval().GetSval())
		default:
			items[i] = constant.GetSval().GetSval()
		}
	}
	return strings.Join(items, ", ")
}
