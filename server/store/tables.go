package store

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jmoiron/sqlx"
)

// table is read from the schema, so that no copy can leave one out.
type table struct {
	Name string
	// Numbered says that the database hands out its ids.
	Numbered bool
	columns  []string
}

// tables lists those of an SQLite database, each after the ones that it refers to.
func tables(c conn) ([]table, error) {
	list, err := all[table](c, `
		SELECT name, sql LIKE '%AUTOINCREMENT%' AS numbered FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'goose_db_version' ORDER BY rowid`)
	for i := 0; i < len(list) && err == nil; i++ {
		list[i].columns, err = all[string](c, `SELECT name FROM pragma_table_info($1) ORDER BY cid`, list[i].Name)
	}
	return list, err
}

// eachRow gives values that are the same from either database: nil, bool, int64, float64, string or []byte.
func (c conn) eachRow(use func(columns []string, values []any) error, query string, args ...any) error {
	var columns, types []string
	return c.each(func(rows *sqlx.Rows) error {
		if columns == nil {
			described, err := rows.ColumnTypes()
			if err != nil {
				return err
			}
			for _, column := range described {
				columns, types = append(columns, column.Name()), append(types, column.DatabaseTypeName())
			}
		}
		values, err := rows.SliceScan()
		if err != nil {
			return err
		}
		for i, value := range values {
			if number, ok := value.(int64); ok && types[i] == "BOOLEAN" {
				values[i] = number != 0
			} else if blob, ok := value.([]byte); ok && blob == nil {
				values[i] = []byte{} // which would otherwise be written as NULL
			}
		}
		return use(columns, values)
	}, query, args...)
}

// replaceRows makes one database's tables equal to another's.
func replaceRows(to, from conn, list []table) error {
	for _, t := range slices.Backward(list) {
		if err := to.exec(`DELETE FROM ` + t.Name); err != nil {
			return err
		}
	}
	for _, t := range list {
		err := t.copyRows(to, from)
		if err == nil && t.Numbered {
			err = t.copyLastID(to, from)
		}
		if err != nil {
			return fmt.Errorf("copying %s: %w", t.Name, err)
		}
	}
	return nil
}

// batchBytes bounds the memory that a copy takes, beyond that of one row.
const batchBytes = 1 << 20

func (t table) copyRows(to, from conn) error {
	columns := strings.Join(t.columns, ", ")
	var batch []any
	var bytes int
	statements := map[int]string{}
	flush := func() error {
		if len(batch) == 0 {
			return nil
		} else if statements[len(batch)] == "" {
			row := "(?" + strings.Repeat(", ?", len(t.columns)-1) + ")"
			statements[len(batch)] = to.db.Rebind(
				`INSERT INTO ` + t.Name + ` (` + columns + `) VALUES ` + row + strings.Repeat(", "+row, len(batch)/len(t.columns)-1))
		}
		err := to.exec(statements[len(batch)], batch...)
		batch, bytes = batch[:0], 0
		return err
	}
	err := from.eachRow(func(_ []string, values []any) error {
		for _, value := range values {
			switch value := value.(type) {
			case string:
				bytes += len(value)
			case []byte:
				bytes += len(value)
			}
		}
		if batch = append(batch, values...); len(batch) < to.engine.batchRows*len(values) && bytes < batchBytes {
			return nil
		}
		return flush()
	}, `SELECT `+columns+` FROM `+t.Name)
	if err != nil {
		return err
	}
	return flush()
}

// copyLastID sees to it that the id of a deleted row is not handed out again.
func (t table) copyLastID(to, from conn) error {
	last, err := one[int64](from, from.engine.lastID, t.Name)
	if err != nil || last == 0 {
		return err
	}
	return to.exec(to.engine.setLastID, t.Name, last)
}
