(* The settings and control of terminals. *)

signature POSIX_TTY =
  sig
    eqtype pid
    eqtype file_desc

    structure V :
    sig
      val eof : int
      val eol : int
      val erase : int
      val intr : int
      val kill : int
      val min : int
      val quit : int
      val susp : int
      val time : int
      val start : int
      val stop : int
      val nccs : int
      type cc
      val cc : (int * char) list -> cc
      val update : cc * (int * char) list -> cc
      val sub : cc * int -> char
    end

    structure I :
    sig
      include BIT_FLAGS
      val brkint : flags
      val icrnl : flags
      val ignbrk : flags
      val igncr : flags
      val ignpar : flags
      val inlcr : flags
      val inpck : flags
      val istrip : flags
      val ixoff : flags
      val ixon : flags
      val parmrk : flags
    end

    structure O :
    sig
      include BIT_FLAGS
      val opost : flags
    end

    structure C :
    sig
      include BIT_FLAGS
      val clocal : flags
      val cread : flags
      val cs5 : flags
      val cs6 : flags
      val cs7 : flags
      val cs8 : flags
      val csize : flags
      val cstopb : flags
      val hupcl : flags
      val parenb : flags
      val parodd : flags
    end

    structure L :
    sig
      include BIT_FLAGS
      val echo : flags
      val echoe : flags
      val echok : flags
      val echonl : flags
      val icanon : flags
      val iexten : flags
      val isig : flags
      val noflsh : flags
      val tostop : flags
    end

    eqtype speed
    val compareSpeed : speed * speed -> order
    val speedToWord : speed -> word64
    val wordToSpeed : word64 -> speed
    val b0 : speed
    val b50 : speed
    val b75 : speed
    val b110 : speed
    val b134 : speed
    val b150 : speed
    val b200 : speed
    val b300 : speed
    val b600 : speed
    val b1200 : speed
    val b1800 : speed
    val b2400 : speed
    val b4800 : speed
    val b9600 : speed
    val b19200 : speed
    val b38400 : speed

    type termios
    val termios :
      {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc, ispeed : speed, ospeed : speed}
      -> termios
    val fieldsOf :
      termios
      -> {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc, ispeed : speed, ospeed : speed}
    val getiflag : termios -> I.flags
    val getoflag : termios -> O.flags
    val getcflag : termios -> C.flags
    val getlflag : termios -> L.flags
    val getcc : termios -> V.cc

    structure CF :
    sig
      val getospeed : termios -> speed
      val getispeed : termios -> speed
      val setospeed : termios * speed -> termios
      val setispeed : termios * speed -> termios
    end

    structure TC :
    sig
      eqtype set_action
      val sanow : set_action
      val sadrain : set_action
      val saflush : set_action
      eqtype flow_action
      val ooff : flow_action
      val oon : flow_action
      val ioff : flow_action
      val ion : flow_action
      eqtype queue_sel
      val iflush : queue_sel
      val oflush : queue_sel
      val ioflush : queue_sel

      val getattr : file_desc -> termios
      val setattr : file_desc * set_action * termios -> unit
      val sendbreak : file_desc * int -> unit
      val drain : file_desc -> unit
      val flush : file_desc * queue_sel -> unit
      val flow : file_desc * flow_action -> unit
      val getpgrp : file_desc -> pid
      val setpgrp : file_desc * pid -> unit
    end
  end

structure PosixTTY :> POSIX_TTY where type pid = ProcessId.t where type file_desc = FileDesc.t =
  struct
    structure Convert = C

    type pid = ProcessId.t
    type file_desc = FileDesc.t

    structure V =
    struct
      val eof = 4
      val eol = 11
      val erase = 2
      val intr = 0
      val kill = 3
      val min = 6
      val quit = 1
      val susp = 10
      val time = 5
      val start = 8
      val stop = 9
      val nccs = 32
      type cc = string
      fun update (cc, changes) = foldl (fn ((index, c), cc) => CharVector.update (cc, index, c)) cc changes
      fun cc changes = update (CharVector.tabulate (nccs, fn _ => #"\000"), changes)
      val sub = CharVector.sub
    end

    (* Flags that POSIX does not name must survive a round trip through getattr and setattr. *)
    val everyBit : word64 = 0wxFFFFFFFF

    structure I =
    struct
      structure Flags = BitFlags (val all = everyBit)
      open Flags
      val brkint = fromWord 0wx2
      val icrnl = fromWord 0wx100
      val ignbrk = fromWord 0wx1
      val igncr = fromWord 0wx80
      val ignpar = fromWord 0wx4
      val inlcr = fromWord 0wx40
      val inpck = fromWord 0wx10
      val istrip = fromWord 0wx20
      val ixoff = fromWord 0wx1000
      val ixon = fromWord 0wx400
      val parmrk = fromWord 0wx8
    end

    structure O =
    struct
      structure Flags = BitFlags (val all = everyBit)
      open Flags
      val opost = fromWord 0wx1
    end

    structure C =
    struct
      structure Flags = BitFlags (val all = everyBit)
      open Flags
      val clocal = fromWord 0wx800
      val cread = fromWord 0wx80
      val cs5 = fromWord 0wx0
      val cs6 = fromWord 0wx10
      val cs7 = fromWord 0wx20
      val cs8 = fromWord 0wx30
      val csize = fromWord 0wx30
      val cstopb = fromWord 0wx40
      val hupcl = fromWord 0wx400
      val parenb = fromWord 0wx100
      val parodd = fromWord 0wx200
    end

    structure L =
    struct
      structure Flags = BitFlags (val all = everyBit)
      open Flags
      val echo = fromWord 0wx8
      val echoe = fromWord 0wx10
      val echok = fromWord 0wx20
      val echonl = fromWord 0wx40
      val icanon = fromWord 0wx2
      val iexten = fromWord 0wx8000
      val isig = fromWord 0wx1
      val noflsh = fromWord 0wx80
      val tostop = fromWord 0wx100
    end

    (* C's codes for the speeds rise with the rate, but differ between versions of the C library. *)
    type speed = word64
    val speedCode = _import "smelt_tty_speed" pure : int32 -> word64;
    fun compareSpeed (a : speed, b) = if a < b then LESS else if a = b then EQUAL else GREATER
    fun speedToWord speed = speed
    fun wordToSpeed code = code
    val b0 = speedCode 0
    val b50 = speedCode 50
    val b75 = speedCode 75
    val b110 = speedCode 110
    val b134 = speedCode 134
    val b150 = speedCode 150
    val b200 = speedCode 200
    val b300 = speedCode 300
    val b600 = speedCode 600
    val b1200 = speedCode 1200
    val b1800 = speedCode 1800
    val b2400 = speedCode 2400
    val b4800 = speedCode 4800
    val b9600 = speedCode 9600
    val b19200 = speedCode 19200
    val b38400 = speedCode 38400

    type termios =
      {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc, ispeed : speed, ospeed : speed}
    fun termios fields = fields
    fun fieldsOf settings = settings
    fun getiflag (settings : termios) = #iflag settings
    fun getoflag (settings : termios) = #oflag settings
    fun getcflag (settings : termios) = #cflag settings
    fun getlflag (settings : termios) = #lflag settings
    fun getcc (settings : termios) = #cc settings

    structure CF =
    struct
      fun getospeed (settings : termios) = #ospeed settings
      fun getispeed (settings : termios) = #ispeed settings
      fun withSpeeds ({iflag, oflag, cflag, lflag, cc, ...} : termios, ispeed, ospeed) : termios =
        {iflag = iflag, oflag = oflag, cflag = cflag, lflag = lflag, cc = cc, ispeed = ispeed, ospeed = ospeed}
      fun setospeed (settings, speed) = withSpeeds (settings, getispeed settings, speed)
      fun setispeed (settings, speed) = withSpeeds (settings, speed, getospeed settings)
    end

    structure TC =
    struct
      type set_action = int32
      val (sanow, sadrain, saflush) : int32 * int32 * int32 = (0, 1, 2)
      type flow_action = int32
      val (ooff, oon, ioff, ion) : int32 * int32 * int32 * int32 = (0, 1, 2, 3)
      type queue_sel = int32
      val (iflush, oflush, ioflush) : int32 * int32 * int32 = (0, 1, 2)

      val tcgetattr = _import "smelt_tcgetattr" : int32 * int64 array * char array -> int64;
      val tcsetattr = _import "smelt_tcsetattr" : int32 * int32 * word64 vector * string -> int64;
      val tcsendbreak = _import "smelt_tcsendbreak" : int32 * int32 -> int64;
      val tcdrain = _import "smelt_tcdrain" : int32 -> int64;
      val tcflush = _import "smelt_tcflush" : int32 * int32 -> int64;
      val tcflow = _import "smelt_tcflow" : int32 * int32 -> int64;
      val tcgetpgrp = _import "smelt_tcgetpgrp" : int32 -> int64;
      val tcsetpgrp = _import "smelt_tcsetpgrp" : int32 * int32 -> int64;

      fun getattr fd =
        let
          val cc = CharArray.array (V.nccs, #"\000")
          val word = Convert.longToWord o SysCall.fields (6, fn fields => tcgetattr (FileDesc.toC fd, fields, cc))
        in
          { iflag = I.fromWord (word 0), oflag = O.fromWord (word 1), cflag = C.fromWord (word 2),
            lflag = L.fromWord (word 3), ispeed = word 4, ospeed = word 5, cc = CharArray.vector cc }
        end

      fun setattr (fd, action, {iflag, oflag, cflag, lflag, cc, ispeed, ospeed} : termios) =
        let val fields = vector [I.toWord iflag, O.toWord oflag, C.toWord cflag, L.toWord lflag, ispeed, ospeed]
        in SysCall.run (fn () => tcsetattr (FileDesc.toC fd, action, fields, cc)) end

      fun sendbreak (fd, duration) = SysCall.run (fn () => tcsendbreak (FileDesc.toC fd, Convert.fromInt duration))
      fun drain fd = SysCall.run (fn () => tcdrain (FileDesc.toC fd))
      fun flush (fd, queue) = SysCall.run (fn () => tcflush (FileDesc.toC fd, queue))
      fun flow (fd, action) = SysCall.run (fn () => tcflow (FileDesc.toC fd, action))
      fun getpgrp fd = ProcessId.fromC (Convert.narrow (SysCall.call (fn () => tcgetpgrp (FileDesc.toC fd))))
      fun setpgrp (fd, group) = SysCall.run (fn () => tcsetpgrp (FileDesc.toC fd, ProcessId.toC group))
    end
  end
