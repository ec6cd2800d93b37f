(* The databases of hosts, protocols and services, and the text form of Internet addresses. *)

signature NET_HOST_DB =
  sig
    (* An IPv4 address. *)
    eqtype in_addr
    (* A kind of address. *)
    eqtype addr_family
    (* What is known of a host. *)
    type entry
    (* Its official name. *)
    val name : entry -> string
    (* Its other names. *)
    val aliases : entry -> string list
    (* The kind of its addresses. *)
    val addrType : entry -> addr_family
    (* Its first address. *)
    val addr : entry -> in_addr
    (* All its addresses. *)
    val addrs : entry -> in_addr list
    (* Looks a host up by its name. *)
    val getByName : string -> entry option
    (* Looks a host up by its address. *)
    val getByAddr : in_addr -> entry option
    (* The name of this machine. *)
    val getHostName : unit -> string
    (* The address as four numbers with dots between them. *)
    val toString : in_addr -> string
    (* Reads an address in numbers and dots from a stream, after any white space. *)
    val scan : (char, 'a) StringCvt.reader -> (in_addr, 'a) StringCvt.reader
    (* The address in numbers and dots that the string starts with, after any white space. *)
    val fromString : string -> in_addr option
  end

structure AddressFamily = CHandle ()

(* An IPv4 address as a number, whose highest byte is written first. *)
structure InternetAddress = CHandle ()

structure NetHostDB :> NET_HOST_DB where type in_addr = InternetAddress.t where type addr_family = AddressFamily.t =
  struct
    structure Entry = DatabaseEntry
    type in_addr = InternetAddress.t
    type addr_family = AddressFamily.t
    type entry = {name : string, aliases : string list, addrType : addr_family, addrs : in_addr list}

    fun name (host : entry) = #name host
    fun aliases (host : entry) = #aliases host
    fun addrType (host : entry) = #addrType host
    fun addrs (host : entry) = #addrs host
    fun addr host = hd (addrs host)

    val byName = _import "smelt_gethostbyname" blocking : string * int64 array -> int64;
    val byAddress = _import "smelt_gethostbyaddr" blocking : int32 * int64 array -> int64;
    val gethostname = _import "smelt_gethostname" : char array * int32 -> int64;
    val peek = _prim "peek" : pointer -> int32;

    fun host entry : entry =
      { name = Entry.text (entry, 0), aliases = Entry.texts (entry, 1),
        addrType = AddressFamily.fromC (Entry.number (entry, 2)),
        addrs = map (fn address => InternetAddress.fromC (Prim.bswap (peek address))) (Entry.pointers (entry, 3)) }

    fun getByName name = Entry.find host (fn fields => byName (CString.toC name, fields))
    fun getByAddr address = Entry.find host (fn fields => byAddress (InternetAddress.toC address, fields))
    fun getHostName () = SysCall.text (256, gethostname)

    fun toString address =
      let fun byte unit = Int64.toString (C.wordToLong (InternetAddress.toWord address div unit mod 0w256))
      in String.concatWith "." (map byte [0wx1000000, 0wx10000, 0wx100, 0wx1]) end

    val addressCount : int64 = 0x100000000

    fun digitValue c : int64 =
      if Char.isDigit c then C.intToLong (ord c - ord #"0")
      else if Char.isHexDigit c then C.intToLong (ord (Char.toLower c) - ord #"a" + 10)
      else 16

    (* A number in C's notation. One that is too large for an address stops growing, and is refused later. *)
    fun scanNumber getc source =
      let
        fun digits (radix, source, sofar) =
          case getc source of
            SOME (c, rest) =>
              if digitValue c >= radix then sofar
              else
                let val value = case sofar of SOME (value, _) => value | NONE => 0
                in digits (radix, rest, SOME (Int64.min (value * radix + digitValue c, addressCount), rest)) end
          | NONE => sofar
      in
        case getc source of
          SOME (#"0", afterZero) =>
            (case getc afterZero of
               SOME (x, rest) =>
                 if Char.toLower x = #"x" then digits (16, rest, SOME (0, afterZero)) else digits (8, source, NONE)
             | NONE => SOME (0, afterZero))
        | _ => digits (10, source, NONE)
      end

    (* Each part but the last is one byte; the last fills the `room` that is left. *)
    fun scan getc source =
      let
        fun nextPart (room, source) =
          case getc source of SOME (#".", rest) => if room > 256 then scanNumber getc rest else NONE | _ => NONE
        fun parts (high, room, (part, source)) =
          case nextPart (room, source) of
            SOME next => if part < 256 then parts (high + part * (room div 256), room div 256, next) else NONE
          | NONE => if part < room then SOME (InternetAddress.fromC (C.narrow (high + part)), source) else NONE
      in
        Option.mapPartial (fn first => parts (0, addressCount, first)) (scanNumber getc (StringCvt.skipWS getc source))
      end

    fun fromString text = StringCvt.scanString scan text
  end

signature NET_PROT_DB =
  sig
    (* What is known of a protocol. *)
    type entry
    (* Its official name. *)
    val name : entry -> string
    (* Its other names. *)
    val aliases : entry -> string list
    (* Its number. *)
    val protocol : entry -> int
    (* Looks a protocol up by its name. *)
    val getByName : string -> entry option
    (* Looks a protocol up by its number. *)
    val getByNumber : int -> entry option
  end

structure NetProtDB :> NET_PROT_DB =
  struct
    structure Entry = DatabaseEntry
    type entry = {name : string, aliases : string list, protocol : int}

    fun name (entry : entry) = #name entry
    fun aliases (entry : entry) = #aliases entry
    fun protocol (entry : entry) = #protocol entry

    val byName = _import "smelt_getprotobyname" : string * int64 array -> int64;
    val byNumber = _import "smelt_getprotobynumber" : int32 * int64 array -> int64;

    fun read entry =
      {name = Entry.text (entry, 0), aliases = Entry.texts (entry, 1), protocol = C.toInt (Entry.number (entry, 2))}

    fun getByName name = Entry.find read (fn fields => byName (CString.toC name, fields))
    fun getByNumber number = Entry.find read (fn fields => byNumber (C.fromInt number, fields))
  end

signature NET_SERV_DB =
  sig
    (* What is known of a service. *)
    type entry
    (* Its official name. *)
    val name : entry -> string
    (* Its other names. *)
    val aliases : entry -> string list
    (* Its port. *)
    val port : entry -> int
    (* The name of its protocol. *)
    val protocol : entry -> string
    (* Looks a service up by its name, and perhaps its protocol. *)
    val getByName : string * string option -> entry option
    (* Looks a service up by its port, and perhaps its protocol. *)
    val getByPort : int * string option -> entry option
  end

structure NetServDB :> NET_SERV_DB =
  struct
    structure Entry = DatabaseEntry
    type entry = {name : string, aliases : string list, port : int, protocol : string}

    fun name (entry : entry) = #name entry
    fun aliases (entry : entry) = #aliases entry
    fun port (entry : entry) = #port entry
    fun protocol (entry : entry) = #protocol entry

    (* An empty protocol stands for any. *)
    val byName = _import "smelt_getservbyname" : string * string * int64 array -> int64;
    val byPort = _import "smelt_getservbyport" : int32 * string * int64 array -> int64;
    fun orAny protocol = CString.toC (getOpt (protocol, ""))

    fun read entry =
      { name = Entry.text (entry, 0), aliases = Entry.texts (entry, 1),
        port = C.toInt (Entry.number (entry, 2)), protocol = Entry.text (entry, 3) }

    fun getByName (name, protocol) =
      Entry.find read (fn fields => byName (CString.toC name, orAny protocol, fields))
    fun getByPort (port, protocol) =
      Entry.find read (fn fields => byPort (C.fromInt port, orAny protocol, fields))
  end
