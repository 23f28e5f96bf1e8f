package broker_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"golang.org/x/text/encoding/unicode"

	"stride/sandbox/broker"
)

var quiet = slog.New(slog.DiscardHandler)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func issue(t *testing.T, folder broker.Folder, name string, role broker.Role) string {
	path := filepath.Join(t.TempDir(), name+".cred")
	check(t, folder.Add(name, role, path))
	return path
}

func embed(t *testing.T, folder broker.Folder) string {
	b, err := broker.Embed(folder, "127.0.0.1:0", quiet)
	check(t, err)
	t.Cleanup(b.Close)
	return b.URL()
}

// external starts NATS as its own program would, from the configuration that the folder writes.
func external(t *testing.T, folder broker.Folder) string {
	t.Chdir(t.TempDir())
	check(t, folder.WriteConfig("."))
	options, err := server.ProcessConfigFile("nats.conf")
	check(t, err)
	options.StoreDir = t.TempDir()
	return start(t, options)
}

func start(t *testing.T, options *server.Options) string {
	options.Host, options.Port, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	s, err := server.NewServer(options)
	check(t, err)
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	return s.ClientURL()
}

func dial(t *testing.T, url, credential string, options ...nats.Option) (*nats.Conn, error) {
	conn, err := broker.Remote{URL: url, Credential: credential}.Dial(quiet, options...)
	if err == nil {
		t.Cleanup(conn.Close)
	}
	return conn, err
}

func TestAWorkerCanDoOnlyAWorkersThings(t *testing.T) {
	for name, serve := range map[string]func(*testing.T, broker.Folder) string{"embedded": embed, "external": external} {
		t.Run(name, func(t *testing.T) {
			folder := broker.FolderIn(t.TempDir())
			credential := issue(t, folder, "lab", broker.Worker)
			url := serve(t, folder)
			allowed := func(act func(*nats.Conn) error) bool {
				conn, err := dial(t, url, credential, nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}))
				check(t, err)
				_, err = conn.TLSConnectionState()
				check(t, errors.Join(err, act(conn), conn.Flush()))
				return !errors.Is(conn.LastError(), nats.ErrPermissionViolation)
			}
			for subject, want := range map[string]bool{
				broker.Roster: true, broker.Servers + ".A": true, "$JS.API.CONSUMER.MSG.NEXT.STRIDE.cpu": true,
				broker.Jobs + ".cpu.A": false, broker.Workers + ".B": false, "$JS.API.STREAM.DELETE.STRIDE": false, "$JS.API.CONSUMER.DELETE.STRIDE.cpu": false,
			} {
				if allowed(func(conn *nats.Conn) error { return conn.Publish(subject, nil) }) != want {
					t.Errorf("publishing to %s: want %v", subject, want)
				}
			}
			for subject, want := range map[string]bool{broker.Workers + ".A": true, broker.Servers + ".*": false, broker.Jobs + ".>": false, ">": false} {
				if allowed(func(conn *nats.Conn) error { _, err := conn.SubscribeSync(subject); return err }) != want {
					t.Errorf("subscribing to %s: want %v", subject, want)
				}
			}

			check(t, folder.Revoke("lab"))
			_, err := dial(t, url, issue(t, broker.FolderIn(t.TempDir()), "lab", broker.Worker))
			refused(t, err, "is not the one that")
			// This one pins the right certificate, but the broker does not know its key.
			unknown := issue(t, folder, "unknown", broker.Worker)
			check(t, folder.Revoke("unknown"))
			_, err = dial(t, url, unknown)
			refused(t, err, "has been revoked")
		})
	}
}

// lines takes a log's lines, as long as there is room.
type lines chan string

func (l lines) Write(line []byte) (int, error) {
	select {
	case l <- string(line):
	default:
	}
	return len(line), nil
}

func TestABrokerThatComesBackWithAnotherKeyIsNamedInTheLog(t *testing.T) {
	folder, logged := broker.FolderIn(t.TempDir()), make(lines, 1)
	first, err := broker.Embed(folder, "127.0.0.1:0", quiet)
	check(t, err)
	remote := broker.Remote{URL: first.URL(), Credential: issue(t, folder, "lab", broker.Worker)}
	conn, err := remote.Dial(slog.New(slog.NewTextHandler(logged, nil)))
	first.Close()
	check(t, err)
	defer conn.Close()
	second, err := broker.Embed(broker.FolderIn(t.TempDir()), strings.TrimPrefix(remote.URL, "tls://"), quiet)
	check(t, err)
	defer second.Close()
	select {
	case line := <-logged:
		refused(t, errors.New(line), "is not the one that "+remote.Credential+" was issued for")
	case <-time.After(30 * time.Second):
		t.Error("nothing was logged")
	}
}

func TestPlainTextIsOnlyForLoopbackAndAnUnpinnedBroker(t *testing.T) {
	folder := broker.FolderIn(t.TempDir())
	pinned := issue(t, folder, "lab", broker.Worker)
	text, err := os.ReadFile(pinned)
	check(t, err)
	keyAlone, _, _ := strings.Cut(string(text), "-----")
	unpinned := filepath.Join(t.TempDir(), "key")
	check(t, os.WriteFile(unpinned, []byte(keyAlone), 0o600))
	record, err := os.ReadFile(filepath.Join(string(folder), "credentials", "lab"))
	check(t, err)
	url := start(t, &server.Options{Nkeys: []*server.NkeyUser{{Nkey: strings.Fields(string(record))[1]}}})

	conn, err := dial(t, url, unpinned)
	if check(t, err); !conn.IsConnected() {
		t.Error("not connected")
	}
	_, err = dial(t, url, pinned)
	refused(t, err, "does not speak TLS")
	// 0.0.0.0 leads to the same listener, but is not a loopback address.
	_, err = dial(t, strings.Replace(url, "127.0.0.1", "0.0.0.0", 1), unpinned)
	refused(t, err, "does not speak TLS")
	_, err = dial(t, strings.Replace(url, "//", "//me:secret@", 1), pinned)
	refused(t, err, "holds a password")
	_, err = dial(t, strings.TrimPrefix(url, "nats://"), pinned)
	refused(t, err, "tls://HOST:PORT")
}

func TestACredentialSurvivesBeingResaved(t *testing.T) {
	folder := broker.FolderIn(t.TempDir())
	path, url := issue(t, folder, "lab", broker.Worker), embed(t, folder)
	data, err := os.ReadFile(path)
	check(t, err)
	text := string(data)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	check(t, err)
	for _, variant := range []string{wide, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\n  "), strings.TrimSpace(text)} {
		check(t, os.WriteFile(path, []byte(variant), 0o600))
		if conn, err := dial(t, url, path); err != nil || !conn.IsConnected() {
			t.Errorf("%.20q: %v", variant, err)
		}
	}
	for damaged, words := range map[string]string{"": "holds no key", text[:80]: "holds no key", text[:len(text)-100]: "certificate cannot be read"} {
		check(t, os.WriteFile(path, []byte(damaged), 0o600))
		_, err := dial(t, url, path)
		refused(t, err, words)
	}
}

func TestTheFolderRefusesWhatWouldLoseOrLeakAKey(t *testing.T) {
	folder := broker.FolderIn(t.TempDir())
	refused(t, folder.WriteConfig(t.TempDir()), "has no credentials")
	path := issue(t, folder, "lab", broker.Worker)
	refused(t, folder.Add("lab", broker.Worker, path+"2"), "already")
	refused(t, folder.Add("other", broker.Worker, path), "was left as it is")
	refused(t, folder.Add("../x", broker.Worker, path+"2"), "letters")
	refused(t, folder.Revoke("other"), "no credential called")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the credential: %v, %v", info, err)
	}
	_, err := broker.Embed(folder, strings.TrimPrefix(embed(t, folder), "tls://"), quiet)
	refused(t, err, "address already in use")
}
