package dev.microvm.sdk.model.internal.clusterapi.view;

import dev.microvm.sdk.model.internal.document.path.Field;
import dev.microvm.sdk.model.internal.document.tree.Tree;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A field of Cluster API's kinds or the provider's, with its path in each kind that has it and in each version. The
 * constants are in the classes whose names end in {@code Field}, and a test finds each of their paths in the schemas.
 */
public final class ApiField {
    /**
     * The field's paths in a group of kinds. {@code []} marks a list in a path, and the field then belongs to the
     * list's items.
     */
    record Place(List<Kind> kinds, String v1beta1, String v1beta2) {
        String path(Layout layout) {
            return layout == Layout.V1BETA1 ? v1beta1 : v1beta2;
        }
    }

    private static final String ITEM = "[].";

    private final List<Place> places;
    private final Set<Layout> layouts;

    /** The keys of each path, indexed by place and then by layout. They are interned for faster lookups. */
    private final String[][][] keys;

    private ApiField(List<Place> places, Set<Layout> layouts) {
        this.places = places;
        this.layouts = layouts;
        this.keys = places.stream()
                .map(place -> new String[][] {keysOf(place.v1beta1()), keysOf(place.v1beta2())})
                .toArray(String[][][]::new);
    }

    private static String[] keysOf(String path) {
        String own = path.contains(ITEM) ? path.substring(path.lastIndexOf(ITEM) + ITEM.length()) : path;
        return Stream.of(own.split("\\.", -1)).map(String::intern).toArray(String[]::new);
    }

    static ApiField of(String path, Kind... kinds) {
        return of(path, path, kinds);
    }

    static ApiField of(String v1beta1, String v1beta2, Kind... kinds) {
        return new ApiField(List.of(new Place(List.of(kinds), v1beta1, v1beta2)), Set.of(Layout.values()));
    }

    /** Returns this field with the paths that it has in other kinds. A kind that neither lists uses the first path. */
    ApiField or(ApiField other) {
        return new ApiField(
                Stream.concat(places.stream(), other.places.stream()).toList(), layouts);
    }

    ApiField onlyIn(Layout layout) {
        return new ApiField(places, Set.of(layout));
    }

    ApiField child(String path) {
        return child(path, path);
    }

    ApiField child(String v1beta1, String v1beta2) {
        return append("." + v1beta1, "." + v1beta2);
    }

    /** Returns a field of this list's items. Its path begins at the item. */
    ApiField item(String v1beta1, String v1beta2) {
        return append(ITEM + v1beta1, ITEM + v1beta2);
    }

    private ApiField append(String v1beta1, String v1beta2) {
        return new ApiField(
                places.stream()
                        .map(place -> new Place(place.kinds(), place.v1beta1() + v1beta1, place.v1beta2() + v1beta2))
                        .toList(),
                layouts);
    }

    List<Place> places() {
        return places;
    }

    public boolean existsIn(Layout layout) {
        return layouts.contains(layout);
    }

    /** Returns the keys that lead to this field in an object. */
    public String[] path(Tree object) {
        return path(object.string("kind"), Layout.ofObject(object));
    }

    /** Returns the keys of a field that has one path in all its kinds. */
    public String[] path(Layout layout) {
        return path("", layout);
    }

    public String[] path(Kind kind, Layout layout) {
        return path(kind.kind(), layout);
    }

    private String[] path(String kind, Layout layout) {
        int place = places.size() - 1;
        while (place > 0
                && !Kind.named(kind).map(places.get(place).kinds()::contains).orElse(false)) {
            place--;
        }
        return keys[place][layout == Layout.V1BETA1 ? 0 : 1].clone();
    }

    /** Returns this field of an object, with its path. */
    public Field in(Tree object) {
        return in(Field.root(object));
    }

    public Field in(Field object) {
        return walk(object, path(object.tree()));
    }

    /** Returns this field of a list item. The caller passes the layout, since an item has no apiVersion. */
    public Field inItem(Field item, Layout layout) {
        return walk(item, path(layout));
    }

    private static Field walk(Field start, String[] path) {
        Field field = start;
        for (String key : path) {
            field = field.child(key);
        }
        return field;
    }
}
