(* The signature of sockets. Phantom types keep address families and kinds of socket apart. *)

signature SOCKET =
  sig
    type ('af, 'sock_type) sock
    type 'af sock_addr
    type dgram
    type 'mode stream
    type passive
    type active

    structure AF :
    sig
      type addr_family = AddressFamily.t
      val list : unit -> (string * addr_family) list
      val toString : addr_family -> string
      val fromString : string -> addr_family option
    end

    structure SOCK :
    sig
      eqtype sock_type
      val stream : sock_type
      val dgram : sock_type
      val list : unit -> (string * sock_type) list
      val toString : sock_type -> string
      val fromString : string -> sock_type option
    end

    structure Ctl :
    sig
      val getDEBUG : ('af, 'sock_type) sock -> bool
      val setDEBUG : ('af, 'sock_type) sock * bool -> unit
      val getREUSEADDR : ('af, 'sock_type) sock -> bool
      val setREUSEADDR : ('af, 'sock_type) sock * bool -> unit
      val getKEEPALIVE : ('af, 'sock_type) sock -> bool
      val setKEEPALIVE : ('af, 'sock_type) sock * bool -> unit
      val getDONTROUTE : ('af, 'sock_type) sock -> bool
      val setDONTROUTE : ('af, 'sock_type) sock * bool -> unit
      val getLINGER : ('af, 'sock_type) sock -> Time.time option
      val setLINGER : ('af, 'sock_type) sock * Time.time option -> unit
      val getBROADCAST : ('af, 'sock_type) sock -> bool
      val setBROADCAST : ('af, 'sock_type) sock * bool -> unit
      val getOOBINLINE : ('af, 'sock_type) sock -> bool
      val setOOBINLINE : ('af, 'sock_type) sock * bool -> unit
      val getSNDBUF : ('af, 'sock_type) sock -> int
      val setSNDBUF : ('af, 'sock_type) sock * int -> unit
      val getRCVBUF : ('af, 'sock_type) sock -> int
      val setRCVBUF : ('af, 'sock_type) sock * int -> unit
      val getTYPE : ('af, 'sock_type) sock -> SOCK.sock_type
      val getERROR : ('af, 'sock_type) sock -> bool
      val getPeerName : ('af, 'sock_type) sock -> 'af sock_addr
      val getSockName : ('af, 'sock_type) sock -> 'af sock_addr
      val getNREAD : ('af, 'sock_type) sock -> int
      val getATMARK : ('af, active stream) sock -> bool
    end

    val sameAddr : 'af sock_addr * 'af sock_addr -> bool
    val familyOfAddr : 'af sock_addr -> AF.addr_family
    val bind : ('af, 'sock_type) sock * 'af sock_addr -> unit
    val listen : ('af, passive stream) sock * int -> unit
    val accept : ('af, passive stream) sock -> ('af, active stream) sock * 'af sock_addr
    val acceptNB : ('af, passive stream) sock -> (('af, active stream) sock * 'af sock_addr) option
    val connect : ('af, 'sock_type) sock * 'af sock_addr -> unit
    val connectNB : ('af, 'sock_type) sock * 'af sock_addr -> bool
    val close : ('af, 'sock_type) sock -> unit
    datatype shutdown_mode = NO_RECVS | NO_SENDS | NO_RECVS_OR_SENDS
    val shutdown : ('af, 'mode stream) sock * shutdown_mode -> unit

    type sock_desc
    val sockDesc : ('af, 'sock_type) sock -> sock_desc
    val sameDesc : sock_desc * sock_desc -> bool
    val select :
      {rds : sock_desc list, wrs : sock_desc list, exs : sock_desc list, timeout : Time.time option}
      -> {rds : sock_desc list, wrs : sock_desc list, exs : sock_desc list}
    val ioDesc : ('af, 'sock_type) sock -> IODesc.t

    type out_flags = {don't_route : bool, oob : bool}
    type in_flags = {peek : bool, oob : bool}

    val sendVec : ('af, active stream) sock * Word8VectorSlice.slice -> int
    val sendVec' : ('af, active stream) sock * Word8VectorSlice.slice * out_flags -> int
    val sendVecNB : ('af, active stream) sock * Word8VectorSlice.slice -> int option
    val sendVecNB' : ('af, active stream) sock * Word8VectorSlice.slice * out_flags -> int option

    val sendArr : ('af, active stream) sock * Word8ArraySlice.slice -> int
    val sendArr' : ('af, active stream) sock * Word8ArraySlice.slice * out_flags -> int
    val sendArrNB : ('af, active stream) sock * Word8ArraySlice.slice -> int option
    val sendArrNB' : ('af, active stream) sock * Word8ArraySlice.slice * out_flags -> int option

    val recvVec : ('af, active stream) sock * int -> word8 vector
    val recvVec' : ('af, active stream) sock * int * in_flags -> word8 vector
    val recvVecNB : ('af, active stream) sock * int -> word8 vector option
    val recvVecNB' : ('af, active stream) sock * int * in_flags -> word8 vector option

    val recvArr : ('af, active stream) sock * Word8ArraySlice.slice -> int
    val recvArr' : ('af, active stream) sock * Word8ArraySlice.slice * in_flags -> int
    val recvArrNB : ('af, active stream) sock * Word8ArraySlice.slice -> int option
    val recvArrNB' : ('af, active stream) sock * Word8ArraySlice.slice * in_flags -> int option

    val sendVecTo : ('af, dgram) sock * 'af sock_addr * Word8VectorSlice.slice -> unit
    val sendVecTo' : ('af, dgram) sock * 'af sock_addr * Word8VectorSlice.slice * out_flags -> unit
    val sendVecToNB : ('af, dgram) sock * 'af sock_addr * Word8VectorSlice.slice -> bool
    val sendVecToNB' : ('af, dgram) sock * 'af sock_addr * Word8VectorSlice.slice * out_flags -> bool

    val sendArrTo : ('af, dgram) sock * 'af sock_addr * Word8ArraySlice.slice -> unit
    val sendArrTo' : ('af, dgram) sock * 'af sock_addr * Word8ArraySlice.slice * out_flags -> unit
    val sendArrToNB : ('af, dgram) sock * 'af sock_addr * Word8ArraySlice.slice -> bool
    val sendArrToNB' : ('af, dgram) sock * 'af sock_addr * Word8ArraySlice.slice * out_flags -> bool

    val recvVecFrom : ('af, dgram) sock * int -> word8 vector * 'af sock_addr
    val recvVecFrom' : ('af, dgram) sock * int * in_flags -> word8 vector * 'af sock_addr
    val recvVecFromNB : ('af, dgram) sock * int -> (word8 vector * 'af sock_addr) option
    val recvVecFromNB' : ('af, dgram) sock * int * in_flags -> (word8 vector * 'af sock_addr) option

    val recvArrFrom : ('af, dgram) sock * Word8ArraySlice.slice -> int * 'af sock_addr
    val recvArrFrom' : ('af, dgram) sock * Word8ArraySlice.slice * in_flags -> int * 'af sock_addr
    val recvArrFromNB : ('af, dgram) sock * Word8ArraySlice.slice -> (int * 'af sock_addr) option
    val recvArrFromNB' : ('af, dgram) sock * Word8ArraySlice.slice * in_flags -> (int * 'af sock_addr) option
  end
