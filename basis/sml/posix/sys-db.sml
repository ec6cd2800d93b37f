(* The databases of users and groups. *)

signature POSIX_SYS_DB =
  sig
    (* The number of a user. *)
    eqtype uid
    (* The number of a group. *)
    eqtype gid

    structure Passwd :
    sig
      (* What the system knows of a user. *)
      type passwd
      (* The user's login name. *)
      val name : passwd -> string
      (* The user's number. *)
      val uid : passwd -> uid
      (* The user's first group. *)
      val gid : passwd -> gid
      (* The user's home directory. *)
      val home : passwd -> string
      (* The user's shell. *)
      val shell : passwd -> string
    end

    structure Group :
    sig
      (* What the system knows of a group. *)
      type group
      (* The group's name. *)
      val name : group -> string
      (* The group's number. *)
      val gid : group -> gid
      (* The names of its members. *)
      val members : group -> string list
    end

    (* The group with this number. Raises `OS.SysErr` if there is none. *)
    val getgrgid : gid -> Group.group
    (* The group with this name. Raises `OS.SysErr` if there is none. *)
    val getgrnam : string -> Group.group
    (* The user with this number. Raises `OS.SysErr` if there is none. *)
    val getpwuid : uid -> Passwd.passwd
    (* The user with this name. Raises `OS.SysErr` if there is none. *)
    val getpwnam : string -> Passwd.passwd
  end

(* An entry in one of the C library's databases, which is valid until the next look-up. *)
signature DATABASE_ENTRY =
  sig
    type t
    (* Makes a call that returns 1 if it has filled in an entry's fields, and 0 if there is no entry. The
       first function reads the entry, before another worker, thread or signal handler can make such a call. *)
    val find : (t -> 'a) -> (int64 array -> int64) -> 'a option
    val number : t * int -> int32
    val text : t * int -> string
    val texts : t * int -> string list
    val pointers : t * int -> pointer list
  end

structure DatabaseEntry :> DATABASE_ENTRY =
  struct
    type t = int64 array
    (* ENTRY_BYTES in the runtime agrees. *)
    val mostFields = 5

    val lock = Lock.new ()

    fun find read lookUp =
      let
        val fields = Unchecked.alloc mostFields
        fun copy () = if SysCall.call (fn () => lookUp fields) = 0 then NONE else SOME (read fields)
      in
        Critical.run (fn () => Lock.hold (lock, copy))
      end

    fun number place = C.narrow (Unchecked.arraySub place)
    fun pointer place = C.atAddress (Unchecked.arraySub place)
    fun text place = CString.fromC (pointer place)
    fun texts place = CString.listFromC (pointer place)
    fun pointers place = C.pointers (pointer place)
  end

structure PosixSysDB :> POSIX_SYS_DB where type uid = UserId.t where type gid = GroupId.t =
  struct
    structure Entry = DatabaseEntry
    type uid = UserId.t
    type gid = GroupId.t

    structure Passwd =
    struct
      type passwd = {name : string, uid : uid, gid : gid, home : string, shell : string}
      fun name (user : passwd) = #name user
      fun uid (user : passwd) = #uid user
      fun gid (user : passwd) = #gid user
      fun home (user : passwd) = #home user
      fun shell (user : passwd) = #shell user
    end

    structure Group =
    struct
      type group = {name : string, gid : gid, members : string list}
      fun name (group : group) = #name group
      fun gid (group : group) = #gid group
      fun members (group : group) = #members group
    end

    val userByName = _import "smelt_getpwnam" blocking : string * int64 array -> int64;
    val userById = _import "smelt_getpwuid" blocking : int32 * int64 array -> int64;
    val groupByName = _import "smelt_getgrnam" blocking : string * int64 array -> int64;
    val groupById = _import "smelt_getgrgid" blocking : int32 * int64 array -> int64;

    fun require read lookUp =
      case Entry.find read lookUp of SOME entry => entry | NONE => SysError.raiseError PosixError.noent

    fun user entry =
      { name = Entry.text (entry, 0), uid = UserId.fromC (Entry.number (entry, 1)),
        gid = GroupId.fromC (Entry.number (entry, 2)), home = Entry.text (entry, 3), shell = Entry.text (entry, 4) }

    fun group entry =
      {name = Entry.text (entry, 0), gid = GroupId.fromC (Entry.number (entry, 1)), members = Entry.texts (entry, 2)}

    fun getpwnam name = require user (fn fields => userByName (CString.toC name, fields))
    fun getpwuid uid = require user (fn fields => userById (UserId.toC uid, fields))
    fun getgrnam name = require group (fn fields => groupByName (CString.toC name, fields))
    fun getgrgid gid = require group (fn fields => groupById (GroupId.toC gid, fields))
  end
