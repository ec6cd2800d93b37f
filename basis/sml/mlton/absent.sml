(* The parts of MLton that smelt lacks. Programs that name them still compile. *)

signature MLTON_WORLD =
  sig
    datatype status = Clone | Original
    val load : string -> 'a
    val save : string -> status
    val saveThread : string * MLtonThread.Runnable.t -> unit
  end

structure MLtonWorld : MLTON_WORLD =
  struct
    datatype status = Clone | Original
    fun unsupported name = raise Fail ("MLton.World." ^ name ^ ": smelt does not support saved worlds")
    fun load _ = unsupported "load"
    fun save _ = unsupported "save"
    fun saveThread _ = unsupported "saveThread"
  end

signature MLTON_PROFILE =
  sig
    structure Data :
      sig
        type t
        val equals : t * t -> bool
        val free : t -> unit
        val malloc : unit -> t
        val write : t * string -> unit
      end
    val isOn : bool
    val withData : Data.t * (unit -> 'a) -> 'a
  end

(* As under MLton without -profile: smelt's profiler always covers the whole run. *)
structure MLtonProfile :> MLTON_PROFILE =
  struct
    structure Data =
      struct
        type t = unit ref
        fun equals (a : t, b) = a = b
        fun free _ = ()
        fun malloc () = ref ()
        fun write _ = ()
      end
    val isOn = false
    fun withData (_, f) = f ()
  end
