package dev.freshet.internal.value;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.annotation.SimpleObjectIdResolver;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.ObjectIdInfo;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Has Jackson copy an object's fields as they are. Getters, setters and annotations describe an
 * application's JSON, which may hide or rename things; a cached value must lose nothing.
 */
final class FieldBinding extends NopAnnotationIntrospector {
  private static final ObjectIdInfo NUMBERED =
      new ObjectIdInfo(
          PropertyName.construct("@"),
          Object.class,
          ObjectIdGenerators.IntSequenceGenerator.class,
          SimpleObjectIdResolver.class);

  @Override
  public VisibilityChecker<?> findAutoDetectVisibility(
      AnnotatedClass type, VisibilityChecker<?> checker) {
    return checker.with(Visibility.NONE).withFieldVisibility(Visibility.ANY);
  }

  /** Jackson would write a class that extends Number as a number, without its fields. */
  @Override
  public JsonFormat.@Nullable Value findFormat(Annotated annotated) {
    return annotated instanceof AnnotatedClass type && isPlainClass(type)
        ? JsonFormat.Value.forShape(JsonFormat.Shape.OBJECT)
        : null;
  }

  /** An object that is reached twice, as in a two-way relation, comes back as one object. */
  @Override
  public @Nullable ObjectIdInfo findObjectIdInfo(Annotated annotated) {
    return annotated instanceof AnnotatedClass type && isPlainClass(type) ? NUMBERED : null;
  }

  @Override
  public @Nullable Object findValueInstantiator(AnnotatedClass type) {
    return isPlainClass(type) ? new Instantiator(type.getRawType()) : null;
  }

  private static boolean isPlainClass(AnnotatedClass type) {
    return !type.getRawType().isRecord() && Fields.of(type.getRawType()).obstacle() == null;
  }

  @Override
  public @Nullable Object findSerializer(Annotated annotated) {
    if (!needsSlot(annotated)) {
      return null;
    }
    Slot slot = new Slot(annotated.getType());
    return new JsonSerializer<Object>() {
      @Override
      public void serialize(Object value, JsonGenerator out, SerializerProvider provider)
          throws IOException {
        slot.write(value, out, provider);
      }
    };
  }

  @Override
  public @Nullable Object findDeserializer(Annotated annotated) {
    if (!needsSlot(annotated) || annotated.getRawType() == String.class) {
      return null;
    }
    Slot slot = new Slot(annotated.getType());
    return new JsonDeserializer<@Nullable Object>() {
      @Override
      public @Nullable Object deserialize(JsonParser in, DeserializationContext context)
          throws IOException {
        return slot.read(in, context);
      }
    };
  }

  private static boolean needsSlot(Annotated annotated) {
    return annotated instanceof AnnotatedMember && !annotated.getType().isPrimitive();
  }

  /** Prefers a constructor without arguments, because it sets up the transient fields. */
  private static final class Instantiator extends ValueInstantiator.Base {
    private final @Nullable Constructor<?> constructor;

    Instantiator(Class<?> type) {
      super(type);
      this.constructor =
          Arrays.stream(type.getDeclaredConstructors())
              .filter(found -> found.getParameterCount() == 0 && found.trySetAccessible())
              .findAny()
              .orElse(null);
    }

    @Override
    public boolean canCreateUsingDefault() {
      return true;
    }

    @Override
    public Object createUsingDefault(DeserializationContext context) throws IOException {
      try {
        return constructor != null ? constructor.newInstance() : Fields.allocate(getValueClass());
      } catch (ReflectiveOperationException e) {
        throw context.instantiationException(getValueClass(), e);
      }
    }
  }
}
