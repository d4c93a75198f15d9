package protocol

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"testing"
)

func TestEveryShapeOfReplyArrivesWhole(t *testing.T) {
	near, far := net.Pipe()
	var notices []string
	client := NewClient(near, Listener{Notice: func(notice string) { notices = append(notices, notice) }})
	defer client.Close()
	requests := bufio.NewScanner(far)
	for i, c := range []struct {
		reply Response
		want  string
	}{
		{Response{Result: json.RawMessage(`["a","}"]`)}, "[a }] <nil> []"},
		{Response{Result: json.RawMessage(`["a"]`), Notices: []string{"look"}}, "[a] <nil> [look]"},
		{Response{Result: json.RawMessage(`null`)}, "[] <nil> []"},
		{Response{Error: `no,"result":[]`}, `[] no,"result":[] []`},
		{Response{Result: json.RawMessage(`7`)}, "[] json: cannot unmarshal number into Go value of type []string []"},
		{Response{Result: json.RawMessage(`["a"`)}, fmt.Sprint("[] ", ErrDisconnected, " []")},
	} {
		notices, c.reply.ID = nil, uint64(i+1)
		result := Read.Start(client, ReadArgs{})
		requests.Scan()
		if err := c.reply.Write(far); err != nil {
			t.Fatal(err)
		}
		lines, err := result()
		if got := fmt.Sprint(lines, err, notices); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}
