(* Child processes: statuses, pipes, environments and pipelines. *)
structure P = Posix.Process
fun say text = print (text ^ "\n")
fun describe P.W_EXITED = "exited"
  | describe (P.W_EXITSTATUS code) = "status " ^ Word8.fmt StringCvt.DEC code
  | describe (P.W_SIGNALED signal) = "signal " ^ SysWord.fmt StringCvt.DEC (Posix.Signal.toWord signal)
  | describe (P.W_STOPPED signal) = "stopped " ^ SysWord.fmt StringCvt.DEC (Posix.Signal.toWord signal)

val () = app (say o describe o P.fromStatus o OS.Process.system) ["true", "exit 3", "kill -TERM $$"]
val () = say (describe (P.fromStatus OS.Process.success))

fun inChild action = case P.fork () of NONE => (action (); P.exit 0w0) | SOME pid => pid
fun await pid = say (describe (#2 (P.waitpid (P.W_CHILD pid, [P.W.untraced]))))
val () = await (inChild (fn () => OS.Process.exit OS.Process.failure))
val () = await (inChild (fn () => Unix.exit 0w200))
val () = await (inChild (fn () => P.execp ("sh", ["sh", "-c", "echo $0", "from exec"])))
val sleeper = inChild P.pause
val () = say (Bool.toString (isSome (P.waitpid_nh (P.W_CHILD sleeper, []))))
val () = app (fn signal => (P.kill (P.K_PROC sleeper, signal); await sleeper)) [Posix.Signal.stop, Posix.Signal.kill]

val shell = Unix.executeInEnv ("/bin/sh", ["-c", "read word; echo \"$GREETING $word\"; exit 7"], ["GREETING=hello"])
val (fromShell, toShell) = Unix.streamsOf shell
val () = (TextIO.output (toShell, "child\n"); TextIO.flushOut toShell; print (TextIO.inputAll fromShell))
val () = app (say o describe o Unix.fromStatus) [Unix.reap shell, Unix.reap shell]

val () = MLton.ProcEnv.setenv {name = "WORDS", value = "b a"}
val () = say (valOf (OS.Process.getEnv "WORDS"))
open MLton.Process
fun run (command, stdin) =
  create {path = "/bin/sh", args = ["-c", command], env = NONE, stdin = stdin, stdout = Param.pipe, stderr = Param.self}
val producer = run ("for word in $WORDS; do echo $word; done", Param.null)
val sorter = run ("sort", Param.child (getStdout producer))
val () = print (TextIO.inputAll (Child.textIn (getStdout sorter)))
val () = app (say o describe) [reap producer, reap sorter]
