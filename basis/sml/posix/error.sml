(* The errors that POSIX names. *)

signature POSIX_ERROR =
  sig
    type syserror = SysError.syserror
    val toWord : syserror -> word64
    val fromWord : word64 -> syserror
    val errorMsg : syserror -> string
    val errorName : syserror -> string
    val syserror : string -> syserror option

    val acces : syserror
    val again : syserror
    val badf : syserror
    val badmsg : syserror
    val busy : syserror
    val canceled : syserror
    val child : syserror
    val deadlk : syserror
    val dom : syserror
    val exist : syserror
    val fault : syserror
    val fbig : syserror
    val inprogress : syserror
    val intr : syserror
    val inval : syserror
    val io : syserror
    val isdir : syserror
    val loop : syserror
    val mfile : syserror
    val mlink : syserror
    val msgsize : syserror
    val nametoolong : syserror
    val nfile : syserror
    val nodev : syserror
    val noent : syserror
    val noexec : syserror
    val nolck : syserror
    val nomem : syserror
    val nospc : syserror
    val nosys : syserror
    val notdir : syserror
    val notempty : syserror
    val notsup : syserror
    val notty : syserror
    val nxio : syserror
    val perm : syserror
    val pipe : syserror
    val range : syserror
    val rofs : syserror
    val spipe : syserror
    val srch : syserror
    val toobig : syserror
    val xdev : syserror
  end

structure PosixError : POSIX_ERROR =
  struct
    open SysError

    fun toWord error = Prim.resizeU (toC error)
    fun fromWord number = fromC (Prim.resizeU number)

    val acces = fromC 13
    val again = fromC 11
    val badf = fromC 9
    val badmsg = fromC 74
    val busy = fromC 16
    val canceled = fromC 125
    val child = fromC 10
    val deadlk = fromC 35
    val dom = fromC 33
    val exist = fromC 17
    val fault = fromC 14
    val fbig = fromC 27
    val inprogress = fromC 115
    val intr = fromC 4
    val inval = fromC 22
    val io = fromC 5
    val isdir = fromC 21
    val loop = fromC 40
    val mfile = fromC 24
    val mlink = fromC 31
    val msgsize = fromC 90
    val nametoolong = fromC 36
    val nfile = fromC 23
    val nodev = fromC 19
    val noent = fromC 2
    val noexec = fromC 8
    val nolck = fromC 37
    val nomem = fromC 12
    val nospc = fromC 28
    val nosys = fromC 38
    val notdir = fromC 20
    val notempty = fromC 39
    val notsup = fromC 95
    val notty = fromC 25
    val nxio = fromC 6
    val perm = fromC 1
    val pipe = fromC 32
    val range = fromC 34
    val rofs = fromC 30
    val spipe = fromC 29
    val srch = fromC 3
    val toobig = fromC 7
    val xdev = fromC 18
  end
