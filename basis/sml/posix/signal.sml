(* The signals that POSIX names. MLton.Signal handles them. *)

signature POSIX_SIGNAL =
  sig
    eqtype signal
    val toWord : signal -> word64
    val fromWord : word64 -> signal

    val abrt : signal
    val alrm : signal
    val bus : signal
    val fpe : signal
    val hup : signal
    val ill : signal
    val int : signal
    val kill : signal
    val pipe : signal
    val quit : signal
    val segv : signal
    val term : signal
    val usr1 : signal
    val usr2 : signal
    val chld : signal
    val cont : signal
    val stop : signal
    val tstp : signal
    val ttin : signal
    val ttou : signal
  end

structure PosixSignal :
  sig
    include POSIX_SIGNAL
    val fromC : int32 -> signal
    val toC : signal -> int32
  end =
  struct
    structure Signal = CHandle ()
    open Signal
    type signal = t

    val abrt = fromC 6
    val alrm = fromC 14
    val bus = fromC 7
    val fpe = fromC 8
    val hup = fromC 1
    val ill = fromC 4
    val int = fromC 2
    val kill = fromC 9
    val pipe = fromC 13
    val quit = fromC 3
    val segv = fromC 11
    val term = fromC 15
    val usr1 = fromC 10
    val usr2 = fromC 12
    val chld = fromC 17
    val cont = fromC 18
    val stop = fromC 19
    val tstp = fromC 20
    val ttin = fromC 21
    val ttou = fromC 22
  end

structure PosixSignalNames : POSIX_SIGNAL = PosixSignal
