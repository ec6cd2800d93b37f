(* The settings and control of terminals. *)

signature POSIX_TTY =
  sig
    (* The number of a process. *)
    eqtype pid
    (* The number of an open file. *)
    eqtype file_desc

    structure V :
    sig
      (* The index of the character that ends the input. *)
      val eof : int
      (* The index of a further character that ends a line. *)
      val eol : int
      (* The index of the character that erases the one before it. *)
      val erase : int
      (* The index of the character that sends `Signal.int`. *)
      val intr : int
      (* The index of the character that erases the line. *)
      val kill : int
      (* The index of the least number of bytes that a read waits for, without `icanon`. *)
      val min : int
      (* The index of the character that sends `Signal.quit`. *)
      val quit : int
      (* The index of the character that sends `Signal.tstp`. *)
      val susp : int
      (* The index of the tenths of a second that a read waits, without `icanon`. *)
      val time : int
      (* The index of the character that resumes output. *)
      val start : int
      (* The index of the character that pauses output. *)
      val stop : int
      (* How many control characters there are. *)
      val nccs : int
      (* A table of control characters. *)
      type cc
      (* A table with these entries. *)
      val cc : (int * char) list -> cc
      (* A copy of the table with some entries replaced. *)
      val update : cc * (int * char) list -> cc
      (* The entry at an index. Raises `Subscript` if there is none. *)
      val sub : cc * int -> char
    end

    structure I :
    sig
      include BIT_FLAGS
      (* A break sends `Signal.int`. *)
      val brkint : flags
      (* A carriage return is read as a line feed. *)
      val icrnl : flags
      (* Breaks are ignored. *)
      val ignbrk : flags
      (* Carriage returns are ignored. *)
      val igncr : flags
      (* Bytes with the wrong parity are ignored. *)
      val ignpar : flags
      (* A line feed is read as a carriage return. *)
      val inlcr : flags
      (* The parity of input is checked. *)
      val inpck : flags
      (* The eighth bit of input is cleared. *)
      val istrip : flags
      (* The system may ask the terminal to pause its input. *)
      val ixoff : flags
      (* The user may pause and resume output. *)
      val ixon : flags
      (* Bytes with the wrong parity are marked. *)
      val parmrk : flags
    end

    structure O :
    sig
      include BIT_FLAGS
      (* Output is processed, as when a line feed gets a carriage return. *)
      val opost : flags
    end

    structure C :
    sig
      include BIT_FLAGS
      (* The modem's status is ignored. *)
      val clocal : flags
      (* Input is received. *)
      val cread : flags
      (* A character has five bits. *)
      val cs5 : flags
      (* A character has six bits. *)
      val cs6 : flags
      (* A character has seven bits. *)
      val cs7 : flags
      (* A character has eight bits. *)
      val cs8 : flags
      (* All the flags for the size of a character. *)
      val csize : flags
      (* Two stop bits are sent, rather than one. *)
      val cstopb : flags
      (* The line is hung up at the last close. *)
      val hupcl : flags
      (* Characters have a parity bit. *)
      val parenb : flags
      (* Parity is odd, rather than even. *)
      val parodd : flags
    end

    structure L :
    sig
      include BIT_FLAGS
      (* Input is shown as it is typed. *)
      val echo : flags
      (* The erase character rubs out what it erases. *)
      val echoe : flags
      (* The kill character is followed by a new line. *)
      val echok : flags
      (* A line feed is shown even without `echo`. *)
      val echonl : flags
      (* Input comes a line at a time, and can be edited. *)
      val icanon : flags
      (* The system's further control characters work. *)
      val iexten : flags
      (* The characters that send signals work. *)
      val isig : flags
      (* Those signals do not discard waiting input and output. *)
      val noflsh : flags
      (* A process in the background is stopped if it writes. *)
      val tostop : flags
    end

    (* The speed of a line. *)
    eqtype speed
    (* Orders two speeds. *)
    val compareSpeed : speed * speed -> order
    (* The system's code for a speed. *)
    val speedToWord : speed -> word64
    (* The speed with this code. *)
    val wordToSpeed : word64 -> speed
    (* Hangs up. *)
    val b0 : speed
    (* 50 baud. *)
    val b50 : speed
    (* 75 baud. *)
    val b75 : speed
    (* 110 baud. *)
    val b110 : speed
    (* 134 baud. *)
    val b134 : speed
    (* 150 baud. *)
    val b150 : speed
    (* 200 baud. *)
    val b200 : speed
    (* 300 baud. *)
    val b300 : speed
    (* 600 baud. *)
    val b600 : speed
    (* 1200 baud. *)
    val b1200 : speed
    (* 1800 baud. *)
    val b1800 : speed
    (* 2400 baud. *)
    val b2400 : speed
    (* 4800 baud. *)
    val b4800 : speed
    (* 9600 baud. *)
    val b9600 : speed
    (* 19200 baud. *)
    val b19200 : speed
    (* 38400 baud. *)
    val b38400 : speed

    (* All the settings of a terminal. *)
    type termios
    (* Settings with these parts. *)
    val termios :
      {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc, ispeed : speed, ospeed : speed}
      -> termios
    (* The parts of the settings. *)
    val fieldsOf :
      termios
      -> {iflag : I.flags, oflag : O.flags, cflag : C.flags, lflag : L.flags, cc : V.cc, ispeed : speed, ospeed : speed}
    (* The flags for input. *)
    val getiflag : termios -> I.flags
    (* The flags for output. *)
    val getoflag : termios -> O.flags
    (* The flags for the hardware. *)
    val getcflag : termios -> C.flags
    (* The flags for echoing and editing. *)
    val getlflag : termios -> L.flags
    (* The control characters. *)
    val getcc : termios -> V.cc

    structure CF :
    sig
      (* The speed of output. *)
      val getospeed : termios -> speed
      (* The speed of input. *)
      val getispeed : termios -> speed
      (* The same settings with another speed of output. *)
      val setospeed : termios * speed -> termios
      (* The same settings with another speed of input. *)
      val setispeed : termios * speed -> termios
    end

    structure TC :
    sig
      (* When new settings take effect. *)
      eqtype set_action
      (* At once. *)
      val sanow : set_action
      (* Once all output has been sent. *)
      val sadrain : set_action
      (* Once all output has been sent; and unread input is discarded. *)
      val saflush : set_action
      (* A way to pause or resume. *)
      eqtype flow_action
      (* Pauses output. *)
      val ooff : flow_action
      (* Resumes output. *)
      val oon : flow_action
      (* Asks the terminal to pause its input. *)
      val ioff : flow_action
      (* Asks the terminal to resume its input. *)
      val ion : flow_action
      (* Which waiting data to discard. *)
      eqtype queue_sel
      (* Input that has not been read. *)
      val iflush : queue_sel
      (* Output that has not been sent. *)
      val oflush : queue_sel
      (* Both. *)
      val ioflush : queue_sel

      (* The terminal's settings. *)
      val getattr : file_desc -> termios
      (* Changes the terminal's settings. *)
      val setattr : file_desc * set_action * termios -> unit
      (* Sends a break; 0 gives it the usual length. *)
      val sendbreak : file_desc * int -> unit
      (* Waits until all output has been sent. *)
      val drain : file_desc -> unit
      (* Discards waiting data. *)
      val flush : file_desc * queue_sel -> unit
      (* Pauses or resumes input or output. *)
      val flow : file_desc * flow_action -> unit
      (* The process group that is in the terminal's foreground. *)
      val getpgrp : file_desc -> pid
      (* Brings a process group to the terminal's foreground. *)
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
      val tcsetattr = _import "smelt_tcsetattr" blocking : int32 * int32 * word64 vector * string -> int64;
      val tcsendbreak = _import "smelt_tcsendbreak" blocking : int32 * int32 -> int64;
      val tcdrain = _import "smelt_tcdrain" blocking : int32 -> int64;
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
