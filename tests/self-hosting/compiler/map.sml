(* Persistent maps, as red-black trees. *)

signature ORDERED =
  sig
    type t
    val compare : t * t -> order
  end

functor MapFn (Key : ORDERED) :>
  sig
    type 'a map
    val empty : 'a map
    val insert : 'a map * Key.t * 'a -> 'a map
    val find : 'a map * Key.t -> 'a option
    val toList : 'a map -> (Key.t * 'a) list
  end =
  struct
    datatype colour = Red | Black
    datatype 'a map = Leaf | Node of colour * 'a map * (Key.t * 'a) * 'a map

    val empty = Leaf

    fun find (Leaf, _) = NONE
      | find (Node (_, left, (k, value), right), key) =
          case Key.compare (key, k) of
            LESS => find (left, key)
          | EQUAL => SOME value
          | GREATER => find (right, key)

    fun rotated (a, x, b, y, c, z, d) = Node (Red, Node (Black, a, x, b), y, Node (Black, c, z, d))

    fun balance (Black, Node (Red, Node (Red, a, x, b), y, c), z, d) = rotated (a, x, b, y, c, z, d)
      | balance (Black, Node (Red, a, x, Node (Red, b, y, c)), z, d) = rotated (a, x, b, y, c, z, d)
      | balance (Black, a, x, Node (Red, Node (Red, b, y, c), z, d)) = rotated (a, x, b, y, c, z, d)
      | balance (Black, a, x, Node (Red, b, y, Node (Red, c, z, d))) = rotated (a, x, b, y, c, z, d)
      | balance node = Node node

    fun insert (tree, key, value) =
      let
        fun into Leaf = Node (Red, Leaf, (key, value), Leaf)
          | into (Node (colour, left, entry as (k, _), right)) =
              case Key.compare (key, k) of
                LESS => balance (colour, into left, entry, right)
              | EQUAL => Node (colour, left, (key, value), right)
              | GREATER => balance (colour, left, entry, into right)
      in
        case into tree of
          Node (_, left, entry, right) => Node (Black, left, entry, right)
        | Leaf => Leaf
      end

    fun toList tree =
      let
        fun onto (Leaf, rest) = rest
          | onto (Node (_, left, entry, right), rest) = onto (left, entry :: onto (right, rest))
      in
        onto (tree, [])
      end
  end

structure IntMap = MapFn (struct type t = int val compare = Int.compare end)
structure StringMap = MapFn (struct type t = string val compare = String.compare end)
