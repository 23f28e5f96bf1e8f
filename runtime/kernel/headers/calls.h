
// What recursive host code needs. A thread's own stack may be small, so it runs on one that the frame names.
#define CALL_PARAMETERS u64 *arguments, Frame *frame, i64 depth
#define ENTER(too_deep, polled) if (RARELY(depth < 0 || (ptr)__builtin_frame_address(0) < frame->floor)) return too_deep; POLL(polled)
#define CALL(number, site, ...) { \
	i64 stopped = PROCEDURE(number)(arguments, frame, depth - 1, __VA_ARGS__); \
	if (RARELY(stopped)) return unwind(frame, site, stopped); }

enum { worker };

// unwind notes the innermost calls that differ, and the outermost in the last place.
static __attribute__((noinline, cold)) i64 unwind(Frame *frame, i64 call, i64 stopped) {
	for (i64 i = 0; i < frame->unwound; i++)
		if (frame->callers[i] == call) return stopped;
	if (frame->unwound < (i64)(sizeof frame->callers / sizeof *frame->callers)) frame->unwound++;
	frame->callers[frame->unwound - 1] = call;
	return stopped;
}

__attribute__((visibility("hidden"))) i64 on_stack(CALL_PARAMETERS, i64 (*body)(CALL_PARAMETERS), ptr top);
__asm__(".pushsection .text\n.balign 16\non_stack:\n"
#ifdef __x86_64__
	"push %rbp\nmov %rsp, %rbp\nmov %r8, %rsp\ncall *%rcx\nleave\nret\n"
#else
	"stp x29, x30, [sp, -16]!\nmov x29, sp\nmov sp, x4\nblr x3\nmov sp, x29\nldp x29, x30, [sp], 16\nret\n"
#endif
	".popsection");
