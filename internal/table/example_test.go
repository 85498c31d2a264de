package table_test

import (
	"fmt"
	"os"
	"path/filepath"

	"foxing/internal/table"
	"foxing/internal/testenv"
)

func ExampleOpen() {
	folder := testenv.Must(os.MkdirTemp("", "table"))
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "ships.csv")
	_ = os.WriteFile(path, []byte("Arrivals\n\nShip;Port\nBetsey;Bristol\n"), 0o600)

	ships := testenv.Must(table.Open(path, table.Header{Matches: func(c table.Columns) bool { return c.Find("port") >= 0 }}))
	for row, err := range ships.Rows() {
		fmt.Println(row.Place, row.Cell(ships.Columns.Find("port")), err)
	}
	// Output: line 4 Bristol <nil>
}
