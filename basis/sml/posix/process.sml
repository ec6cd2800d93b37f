(* Making, replacing, awaiting and signalling processes. *)

signature POSIX_PROCESS =
  sig
    (* The number of a signal. *)
    eqtype signal
    (* The number of a process. *)
    eqtype pid
    (* The process with this number. *)
    val wordToPid : word64 -> pid
    (* The process's number. *)
    val pidToWord : pid -> word64

    (* Copies this process. The parent gets the child's number, and the child gets `NONE`. *)
    val fork : unit -> pid option
    (* Replaces this program by the one at a path. The arguments start with its name. *)
    val exec : string * string list -> 'a
    (* Like `exec`, with a new environment. *)
    val exece : string * string list * string list -> 'a
    (* Like `exec`, but looks for the program on the `PATH`. *)
    val execp : string * string list -> 'a

    (* Which children to wait for. *)
    datatype waitpid_arg = W_ANY_CHILD | W_CHILD of pid | W_SAME_GROUP | W_GROUP of pid
    (* How a process ended, or that it was stopped. *)
    datatype exit_status = W_EXITED | W_EXITSTATUS of word8 | W_SIGNALED of signal | W_STOPPED of signal
    (* What a status of `OS.Process` says of how the process ended. *)
    val fromStatus : ExitStatus.t -> exit_status
    structure W :
    sig
      include BIT_FLAGS
      (* Tells of children that have been stopped, too. *)
      val untraced : flags
    end
    (* Waits until some child ends. *)
    val wait : unit -> pid * exit_status
    (* Waits until one of these children ends. *)
    val waitpid : waitpid_arg * W.flags list -> pid * exit_status
    (* Like `waitpid`, but gives `NONE` rather than wait. *)
    val waitpid_nh : waitpid_arg * W.flags list -> (pid * exit_status) option
    (* Ends the process at once with this status, without the `atExit` actions and without flushing. *)
    val exit : word8 -> 'a

    (* Which processes to send a signal to. *)
    datatype killpid_arg = K_PROC of pid | K_SAME_GROUP | K_GROUP of pid
    (* Sends a signal. *)
    val kill : killpid_arg * signal -> unit
    (* Has `Signal.alrm` sent after this time, and tells how long the former alarm had left. *)
    val alarm : Time.time -> Time.time
    (* Waits for a signal. *)
    val pause : unit -> unit
    (* Waits for this long, or until a signal comes, and tells how long was left. *)
    val sleep : Time.time -> Time.time
  end

(* Running other programs, for Posix.Process, Unix and MLton.Process. *)
signature PROGRAM =
  sig
    (* With `search`, a path without a slash is looked for on PATH. No `env` means this process's own. *)
    type t = {path : string, search : bool, args : string list, env : string list option}
    val exec : t -> 'a
    (* A standard stream that is not given is inherited. *)
    val spawn : t * {stdin : int32 option, stdout : int32 option, stderr : int32 option} -> ProcessId.t
    (* C's waitpid. The child is 0 if none was ready. *)
    val wait : int32 * word32 -> {child : int32, status : ExitStatus.t}
    (* A pipe that no child inherits unless it is given as a standard stream. *)
    val privatePipe : unit -> {infd : int32, outfd : int32}
    val pipe : unit -> {infd : int32, outfd : int32}
  end

structure Program :> PROGRAM =
  struct
    type t = {path : string, search : bool, args : string list, env : string list option}

    val execve = _import "smelt_exec" : string * bool * string * int32 * string * int32 -> int64;
    val posixSpawn = _import "smelt_spawn" : string * bool * string * int32 * string * int32 * int32 vector -> int64;
    val waitpid = _import "smelt_waitpid" blocking : int32 * word32 * int64 array -> int64;
    val setitimer = _import "setitimer" : int32 * int64 vector * int64 array -> int32;
    val pipe2 = _import "smelt_pipe" : bool * int64 array -> int64;

    fun environment (SOME variables) = CString.listToC variables
      | environment NONE = ("", ~1)

    (* A search that finds a file in no executable format hands it to the shell, as POSIX asks of `execvp`.
       C libraries differ on whether they do. The name and the arguments reach the shell as data. *)
    fun orByShell start (program as {path, search, args, env} : t) =
      start program
      handle failure as SysError.SysErr (_, SOME error) =>
        if search andalso error = PosixError.noexec then
          start {path = "/bin/sh", search = false, env = env,
                 args = ["sh", "-c", "exec \"$0\" \"$@\"", path] @ (case args of _ :: rest => rest | [] => [])}
        else raise failure

    fun replaceBy (program as {path, search, args, env} : t) =
      let
        val ((args, argCount), (variables, variableCount)) = (CString.listToC args, environment env)
        fun start () = execve (CString.toC path, search, args, argCount, variables, variableCount)
      in
        SysCall.run (fn () => Environment.hold start); replaceBy program
      end

    (* CML's timer would outlive `exec`, and its next tick would end the new program. A setting is C's struct
       itimerval: the interval and then the time left, each as seconds and microseconds. *)
    fun withoutTicks f =
      let
        fun swap setting = C.fields (4, fn former => ignore (setitimer (0, vector setting, former)))
        val former = swap [0, 0, 0, 0]
      in
        f () handle failure => (ignore (swap (map former [0, 1, 0, 1])); raise failure)
      end

    fun exec program =
      if !Preemption.isOn then withoutTicks (fn () => orByShell replaceBy program) else orByShell replaceBy program

    fun launch {stdin, stdout, stderr} ({path, search, args, env} : t) =
      let
        val ((args, argCount), (variables, variableCount)) = (CString.listToC args, environment env)
        val streams = vector (map (fn fd => getOpt (fd, ~1)) [stdin, stdout, stderr])
        fun start () = posixSpawn (CString.toC path, search, args, argCount, variables, variableCount, streams)
      in
        ProcessId.fromC (C.narrow (SysCall.call (fn () => Environment.hold start)))
      end

    fun spawn (program, streams) = orByShell (launch streams) program

    fun wait (children, options) =
      let val field = C.narrow o SysCall.fields (2, fn outcome => waitpid (children, options, outcome))
      in {child = field 0, status = ExitStatus.fromC (field 1)} end

    fun newPipe closeOnExec =
      let val field = C.narrow o SysCall.fields (2, fn ends => pipe2 (closeOnExec, ends))
      in {infd = field 0, outfd = field 1} end

    fun privatePipe () = newPipe true
    fun pipe () = newPipe false
  end

structure PosixProcess : POSIX_PROCESS =
  struct
    type signal = PosixSignal.signal
    type pid = ProcessId.t
    val wordToPid = ProcessId.fromWord
    val pidToWord = ProcessId.toWord

    val forkProcess = _import "smelt_fork" blocking : unit -> int64;
    val sendSignal = _import "smelt_kill" : int32 * int32 -> int64;
    val setAlarm = _import "alarm" : int32 -> int32;
    val awaitSignal = _import "smelt_signal_pause" blocking : unit -> unit;

    (* The child lacks the other workers, so none may be in the midst of setting a variable. *)
    fun fork () =
      case SysCall.call (fn () => Environment.hold forkProcess) of
        0 => NONE
      | child => SOME (ProcessId.fromC (C.narrow child))
    fun exec (path, args) = Program.exec {path = path, search = false, args = args, env = NONE}
    fun exece (path, args, env) = Program.exec {path = path, search = false, args = args, env = SOME env}
    fun execp (file, args) = Program.exec {path = file, search = true, args = args, env = NONE}

    datatype waitpid_arg = W_ANY_CHILD | W_CHILD of pid | W_SAME_GROUP | W_GROUP of pid
    datatype exit_status = W_EXITED | W_EXITSTATUS of word8 | W_SIGNALED of signal | W_STOPPED of signal

    fun fromStatus status =
      case (ExitStatus.toC status div 256 mod 256, ExitStatus.toC status mod 128) of
        (0, 0) => W_EXITED
      | (code, 0) => W_EXITSTATUS (Prim.resizeU code)
      | (signal, 127) => W_STOPPED (PosixSignal.fromC signal)
      | (_, signal) => W_SIGNALED (PosixSignal.fromC signal)

    structure W =
    struct
      structure Flags = BitFlags (val all : word64 = 0w2)
      open Flags
      val untraced = fromWord 0w2
    end

    fun childrenCode W_ANY_CHILD = ~1
      | childrenCode (W_CHILD pid) = ProcessId.toC pid
      | childrenCode W_SAME_GROUP = 0
      | childrenCode (W_GROUP group) = ~ (ProcessId.toC group)

    fun await extra (children, flags) =
      Program.wait (childrenCode children, Prim.orb (extra, C.lowWord (W.toWord (W.flags flags))))

    fun outcome {child, status} = (ProcessId.fromC child, fromStatus status)
    val noHang : word32 = 0w1

    fun waitpid request = outcome (await 0w0 request)
    fun waitpid_nh request = case await noHang request of {child = 0, ...} => NONE | ready => SOME (outcome ready)
    fun wait () = waitpid (W_ANY_CHILD, [])
    fun exit (code : word8) = AtExit.halt (Prim.resizeU code)

    datatype killpid_arg = K_PROC of pid | K_SAME_GROUP | K_GROUP of pid

    fun targetCode (K_PROC pid) = ProcessId.toC pid
      | targetCode K_SAME_GROUP = 0
      | targetCode (K_GROUP group) = ~ (ProcessId.toC group)

    (* A process that signals itself sees its handler run before this returns. *)
    fun kill (target, signal) =
      (SysCall.run (fn () => sendSignal (targetCode target, PosixSignal.toC signal)); SysCall.handleSignals ())

    fun alarm time =
      case Clock.toWholeSeconds time of
        SOME seconds => Clock.fromSeconds (C.widen (setAlarm seconds))
      | NONE => SysError.raiseInvalid ()

    fun pause () = (awaitSignal (); SysCall.handleSignals ())
    val sleep = Clock.sleep
  end
