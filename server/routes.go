package server

import (
	"runtime/debug"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"
)

// access says who may use a route. The zero access admits nobody.
type access int

const (
	anybody access = iota + 1
	signedIn
	teachers // who may start classes
	administrators

	// These are of the class in the address. An administrator is an instructor of every class.
	members
	staff
	instructors
)

type route struct {
	pattern string
	access  access
	handle  func(*request) error
}

// classPrefix begins the address of each route for members, staff or instructors.
const classPrefix = "/classes/:class"

// routes are tried in order. In those for any sheet, :kind is lessons, exercises, answers or notebooks.
func (s *Server) routes() []route {
	return []route{
		{"GET /start", anybody, s.start},
		{"GET /sign-in", anybody, s.showSignIn},
		{"POST /sign-in", anybody, s.signIn},
		{"GET /oidc/start", anybody, s.startOpenID},
		{"GET /oidc/callback", anybody, s.finishOpenID},
		{"GET /invitations/:token", anybody, s.showInvitation},
		{"POST /invitations/:token", anybody, s.acceptInvitation},
		{"GET /join/:code", anybody, s.showJoin},
		{"POST /join/:code", anybody, s.join},

		{"GET /", signedIn, s.showHome},
		{"GET /classes", signedIn, s.showClasses},
		{"GET /account", signedIn, s.showAccount},
		{"POST /account", signedIn, s.saveAccount},
		{"GET /account/export", signedIn, s.exportOwnData},
		{"POST /sign-out", signedIn, s.signOut},
		{"POST /api/compare", signedIn, s.compare},
		{"POST /classes", teachers, s.addClass},
		{"GET /course-stamp", teachers, s.sendCourseStamp},
		{"GET /people", administrators, s.showPeople},
		{"POST /people", administrators, s.addPerson},
		{"GET /people/:user", administrators, s.showPerson},
		{"POST /people/:user", administrators, s.savePerson},
		{"POST /people/:user/invitation", administrators, s.invitePerson},
		{"GET /people/:user/export", administrators, s.exportPerson},
		{"POST /people/:user/delete", administrators, s.deletePerson},
		{"POST /delete-class", administrators, s.deleteClass},

		{"GET /live", staff, s.showLive},
		{"GET /workers", staff, s.showWorkers},
		{"POST /retry", staff, s.retryParked},
		{"GET /gradebook", staff, s.showGradebook},
		{"GET /gradebook/export", staff, s.exportGradebook},
		{"POST /gradebook/preview", staff, s.previewFill},
		{"POST /gradebook/fill", staff, s.fill},
		{"GET /students/:user", staff, s.showStudent},
		{"GET /students/:user/exercises/:slug", staff, s.showReview},
		{"POST /students/:user/exercises/:slug", staff, s.saveReview},
		{"GET /log", staff, s.showLog},
		{"GET /roster", staff, s.showRoster},
		{"GET /schedule", staff, s.showSchedule},
		{"GET /entries/edit", staff, s.editEntry},
		{"POST /entries", staff, s.saveEntry},
		{"POST /entries/:id/remove", staff, s.removeEntry},

		{"GET /settings", instructors, s.showSettings},
		{"POST /settings", instructors, s.saveSettings},
		{"POST /roster/preview", instructors, s.previewRoster},
		{"POST /roster", instructors, s.importRoster},
		{"POST /members", instructors, s.addMember},
		{"POST /members/:user/remove", instructors, s.removeMember},
		{"POST /invitations", instructors, s.inviteMembers},
		{"GET /schedule/:kind/:slug", instructors, s.showTerms},
		{"POST /schedule/:kind/:slug", instructors, s.saveTerms},
		{"POST /schedule/exercises/:slug/solution", instructors, s.revealSolution},
		{"POST /schedule/exercises/:slug/extensions", instructors, s.extend},
		{"POST /schedule/exercises/:slug/regrades", instructors, s.startRegrade},
		{"GET /regrades/:id", instructors, s.showRegrade},
		{"POST /regrades/:id", instructors, s.settleRegrade},

		{"GET ", members, s.showOutline},
		{"POST /student-view", members, s.switchView},
		{"GET /search", members, s.search},
		{"GET /api/:package", members, s.showReference},
		{"GET /questions", members, s.showQuestions},
		{"GET /questions/new", members, s.showAsk},
		{"POST /questions", members, s.ask},
		{"GET /questions/:id", members, s.showThread},
		{"POST /questions/:id/replies", members, s.reply},
		{"POST /questions/:id/private", members, s.makePrivate},
		{"GET /entries/:id", members, s.showEntry},
		{"GET /lessons/:slug", members, s.showLesson},
		{"GET /answers/:slug", members, s.showAnswer},
		{"GET /exercises/:slug", members, s.showExercise},
		{"GET /exercises/:slug/attempts", members, s.showAttempts},
		{"POST /exercises/:slug/attempts", members, s.submit},
		{"GET /exercises/:slug/solution", members, s.showSolution},
		{"GET /exercises/:slug/take-home", members, s.sendTakeHome},
		{"GET /notebooks", members, s.showNotebooks},
		{"POST /notebooks", members, s.addNotebook},
		{"POST /notebooks/import", members, s.importNotebook},
		{"GET /notebooks/:slug", members, s.showNotebook},
		{"POST /notebooks/:slug", members, s.changeNotebook},
		{"GET /:kind/:slug/export", members, s.exportSheet},
		{"POST /:kind/:slug/copy", members, s.copySheet},
		{"POST /:kind/:slug/stop", members, s.stop},
		{"POST /:kind/:slug/restart", members, s.restart},
		{"POST /:kind/:slug/quizzes/:quiz", members, s.answerQuiz},
		{"PUT /:kind/:slug/cells/:cell/draft", members, s.saveDraft},
		{"GET /:kind/:slug/cells/:cell/history", members, s.showHistory},
		{"POST /:kind/:slug/cells/:cell/run", members, s.run},
		{"POST /:kind/:slug/cells/:cell/help", members, s.help},
	}
}

// maxRequestBytes leaves room for a notebook with pictures, and for a cell of the largest size with those above it.
const maxRequestBytes = 16 << 20

func (s *Server) newApp() *fiber.App {
	app := fiber.New(fiber.Config{
		DisableStartupMessage: true,
		// Otherwise the strings of a request point into buffers that the next one reuses.
		Immutable:     true,
		CaseSensitive: true,
		StrictRouting: true,
		BodyLimit:     maxRequestBytes,
		// Nothing is unpacked before the guard has seen the request.
		DisablePreParseMultipartForm: true,
		// Other programs on localhost add their cookies to ours.
		ReadBufferSize: 32 << 10,
		ReadTimeout:    time.Minute,
		IdleTimeout:    5 * time.Minute,
		ErrorHandler:   s.showError,
	})
	app.Get("/healthz", sendHealth)
	app.Get("/readyz", s.sendReadiness)
	logStack := func(c *fiber.Ctx, _ any) { s.logFor(c).Error("a handler panicked", "stack", string(debug.Stack())) }
	app.Use(s.observe, recover.New(recover.Config{EnableStackTrace: true, StackTraceHandler: logStack}), s.securityHeaders, s.checkHost, s.checkOrigin)
	app.Get("/static/*", s.sendAsset)
	for _, route := range s.routes() {
		method, path, _ := strings.Cut(route.pattern, " ")
		if route.access >= members {
			path = classPrefix + path
		}
		route.pattern = method + " " + path
		app.Add(method, path, s.guarded(route))
	}
	app.Use(s.guarded(route{access: anybody, handle: showNothing}))
	return app
}

// showNothing forgives a final slash. Routes cannot, since pages have relative links.
func showNothing(r *request) error {
	if path := strings.TrimRight(r.Path(), "/"); path != r.Path() && r.Method() == fiber.MethodGet {
		return r.Redirect(localAddress(path), fiber.StatusSeeOther)
	}
	return notFound()
}
