(* Child processes with pipes to their standard input and output. *)

signature UNIX =
  sig
    type ('a, 'b) proc
    type signal
    datatype exit_status = W_EXITED | W_EXITSTATUS of word8 | W_SIGNALED of signal | W_STOPPED of signal
    val fromStatus : ExitStatus.t -> exit_status
    val executeInEnv : string * string list * string list -> ('a, 'b) proc
    val execute : string * string list -> ('a, 'b) proc
    val textInstreamOf : (TextIO.instream, 'a) proc -> TextIO.instream
    val binInstreamOf : (BinIO.instream, 'a) proc -> BinIO.instream
    val textOutstreamOf : ('a, TextIO.outstream) proc -> TextIO.outstream
    val binOutstreamOf : ('a, BinIO.outstream) proc -> BinIO.outstream
    val streamsOf : (TextIO.instream, TextIO.outstream) proc -> TextIO.instream * TextIO.outstream
    val reap : ('a, 'b) proc -> ExitStatus.t
    val kill : ('a, 'b) proc * signal -> unit
    val exit : word8 -> 'a
  end

structure Unix :> UNIX where type signal = PosixSignal.signal where type exit_status = PosixProcess.exit_status =
  struct
    structure Param = ChildProcess.Param
    structure Child = ChildProcess.Child

    type ('fromChild, 'toChild) proc = ('toChild, 'fromChild, ChildProcess.none) ChildProcess.t
    type signal = PosixSignal.signal
    datatype exit_status = datatype PosixProcess.exit_status
    val fromStatus = PosixProcess.fromStatus

    fun start (path, args, env) =
      ChildProcess.create
        {path = path, args = args, env = env, stdin = Param.pipe, stdout = Param.pipe, stderr = Param.self}

    fun executeInEnv (path, args, env) = start (path, args, SOME env)
    fun execute (path, args) = start (path, args, NONE)

    fun textInstreamOf child = Child.textIn (ChildProcess.getStdout child)
    fun binInstreamOf child = Child.binIn (ChildProcess.getStdout child)
    fun textOutstreamOf child = Child.textOut (ChildProcess.getStdin child)
    fun binOutstreamOf child = Child.binOut (ChildProcess.getStdin child)
    fun streamsOf child = (textInstreamOf child, textOutstreamOf child)

    val reap = ChildProcess.reapStatus
    val kill = ChildProcess.signal
    fun exit (code : word8) = AtExit.exit (Prim.resizeU code)
  end
