package ui

import "testing"

func TestAPastedLogGoesToTheEditorAsSQLWithItsValues(t *testing.T) {
	e := start(t, Options{Screen: "Paste"}, 120, 40)
	e.paste("Hibernate: select * from pets where owner_id=?\nTRACE org.hibernate.orm.jdbc.bind : binding parameter (1:INTEGER) <- [77]")
	e.expect("Edit SQL", "-- params: 1 = '77'", "select * from pets where owner_id=$1;").expectNot("binding parameter")

	start(t, Options{Screen: "Paste"}, 120, 40).paste("select * from {{ ref('pets') }}").expect("such as a dbt model")
}
