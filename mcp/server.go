package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"berth/agents"
	"berth/protocol"
)

// maxBodyBytes holds the side panel's largest draft even when every character of it is escaped.
const maxBodyBytes = 48 << 20

func newServer(instructions string, tools []tool, hostFor func(context.Context) (*protocol.Client, error)) *server.MCPServer {
	s := server.NewMCPServer(agents.ServerName, protocol.Version, server.WithInstructions(instructions), server.WithToolCapabilities(false), server.WithRecovery())
	for _, t := range tools {
		schema, _ := json.Marshal(t.schema().Schema())
		s.AddTool(mcp.NewToolWithRawSchema(t.name, t.description, schema), func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			arguments, _ := json.Marshal(request.GetRawArguments())
			var result string
			host, err := hostFor(ctx)
			if err == nil {
				result, err = t.run(host, arguments)
			}
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return mcp.NewToolResultText(result), nil
		})
	}
	return s
}

// ServeStdio serves one client until its input ends. It keeps one connection to the host, since
// that is what an agent outside Berth is known by.
func ServeStdio(ctx context.Context, connect func() (*protocol.Client, error), in io.Reader, out io.Writer) error {
	var mu sync.Mutex
	var host *protocol.Client
	return server.NewStdioServer(newServer(instructions, tools, func(context.Context) (_ *protocol.Client, err error) {
		mu.Lock()
		defer mu.Unlock()
		if host != nil {
			select {
			case <-host.Ended():
			default:
				return host, nil
			}
		}
		host, err = connect()
		return host, err
	})).Listen(ctx, in, out)
}

type hostKey struct{}

// ServeHTTP serves the agents in Berth's tabs on a loopback port, each known by its token.
func ServeHTTP(connect func(token string) (*protocol.Client, error)) (url string, _ io.Closer, _ error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	offering := func(instructions string, tools []tool) http.Handler {
		return server.NewStreamableHTTPServer(newServer(instructions, tools, func(ctx context.Context) (*protocol.Client, error) {
			return ctx.Value(hostKey{}).(*protocol.Client), nil
		}), server.WithStateLess(true), server.WithDisableStreaming(true), server.WithMaxRequestBodyBytes(maxBodyBytes))
	}
	forTabs, forAssistant := offering(instructions, tools), offering(assistantInstructions, assistantTools)

	address := listener.Addr().String()
	isOurs := func(host string) bool {
		return host == address || host == strings.Replace(address, "127.0.0.1", "localhost", 1)
	}
	httpServer := &http.Server{ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		token, bearer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch origin := r.Header.Get("Origin"); {
		case !isOurs(r.Host) || (origin != "" && !isOurs(strings.TrimPrefix(origin, "http://"))):
			refuse(w, http.StatusForbidden, "web pages cannot use Berth's tools")
		case r.URL.Path != "/mcp":
			http.NotFound(w, r) // Plain, or a client takes it for an offer of OAuth.
		case !bearer || token == "":
			refuse(w, http.StatusUnauthorized, "a bearer token is needed; Berth gives one to each agent that it starts")
		default:
			host, err := connect(token)
			if errors.Is(err, protocol.ErrNoHost) {
				refuse(w, http.StatusServiceUnavailable, "Berth is not running; its tools work again once it is")
				return
			} else if err != nil {
				refuse(w, http.StatusUnauthorized, err.Error())
				return
			}
			context.AfterFunc(r.Context(), host.Close)
			handler := forTabs
			if host.Host.Assistant {
				handler = forAssistant
			}
			handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), hostKey{}, host)))
		}
	})}
	go httpServer.Serve(listener) //nolint:errcheck // It ends when it is closed.
	return "http://" + address + "/mcp", httpServer, nil
}

func refuse(w http.ResponseWriter, status int, reason string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	message, _ := json.Marshal(reason)
	fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":%s}}`, message)
}
