package broker

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nkeys"
)

// The names under which servers and workers meet.
const (
	// Stream is the work queue, and Jobs begins the subjects that it holds.
	Stream = "STRIDE"
	Jobs   = "stride.jobs"
	// Servers and Workers begin the address of each process.
	Servers = "stride.servers"
	Workers = "stride.workers"
	// Roster is where workers say how they are.
	Roster = "stride.roster"
)

// Role is what a credential is for.
type Role string

// The roles.
const (
	Server Role = "server"
	// A Worker can take jobs and answer servers. It cannot make jobs, change the queue, or listen to what servers are told.
	Worker Role = "worker"
)

func (r Role) subjects() (publish, subscribe []string) {
	if r == Server {
		return []string{"stride.>", "$JS.API.>", "$JS.ACK.>"}, []string{"stride.>"}
	}
	return []string{
		Servers + ".>", Roster, "$JS.API.CONSUMER.INFO." + Stream + ".*", "$JS.API.CONSUMER.MSG.NEXT." + Stream + ".*", "$JS.ACK.>",
	}, []string{Workers + ".>"}
}

// guard admits this process, and the holders of the folder's credentials.
type guard struct {
	folder Folder
	own    nkeys.KeyPair
	log    *slog.Logger
}

func (g *guard) holders() ([]Holder, error) {
	holders, err := g.folder.List()
	if err != nil {
		g.log.Error("reading the workers' credentials", "error", err)
	}
	public, _ := g.own.PublicKey() // Dial reports a failure
	return append(holders, Holder{Role: Server, key: public}), err
}

// Check implements [server.Authentication].
func (g *guard) Check(client server.ClientAuthentication) bool {
	claim := client.GetOpts()
	key, malformed := nkeys.FromPublicKey(claim.Nkey)
	signature, _ := base64.RawURLEncoding.DecodeString(claim.Sig) // a malformed one does not verify
	if malformed != nil || len(client.GetNonce()) == 0 || key.Verify(client.GetNonce(), signature) != nil {
		return false
	}
	holders, _ := g.holders()
	for _, holder := range holders {
		if holder.key == claim.Nkey {
			publish, subscribe := holder.Role.subjects()
			client.RegisterUser(&server.User{Username: holder.key, Permissions: &server.Permissions{
				Publish: &server.SubjectPermission{Allow: publish}, Subscribe: &server.SubjectPermission{Allow: subscribe},
			}})
			return true
		}
	}
	return false
}

// watch hangs up on those whose credentials have been revoked.
func (g *guard) watch(broker *server.Server, closed <-chan struct{}) {
	for {
		select {
		case <-closed:
			return
		case <-time.After(time.Second):
		}
		// Connections come first, so that one with a new credential is not judged by an old list.
		connections, failure := broker.Connz(&server.ConnzOptions{Username: true, Limit: server.DEFAULT_MAX_CONNECTIONS})
		holders, err := g.holders()
		// A record that can never be read, such as another user's, admits nobody, and must not shield those who are revoked.
		if failure != nil || err != nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		for _, c := range connections.Conns {
			if c.AuthorizedUser != "" && !slices.ContainsFunc(holders, func(h Holder) bool { return h.key == c.AuthorizedUser }) {
				_ = broker.DisconnectClientByID(c.Cid) // it may have left
			}
		}
	}
}
